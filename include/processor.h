/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * All that C code needs from the processor. hw/processor.c implements it with
 * POWER instructions; host tests link an emulation in its place.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

uint32_t processor_version(void); /* the PVR: family and revision */
uint32_t processor_id(void); /* the PIR: this thread's number */

uint64_t timebase(void);

uint64_t hmer_read(void);
void hmer_keep_only(uint64_t bits);

/* Cache-inhibited accesses to big-endian device registers. */
uint8_t mmio_read8(uint64_t address);
uint32_t mmio_read32(uint64_t address);
uint64_t mmio_read64(uint64_t address);
void mmio_write8(uint64_t address, uint8_t value);
void mmio_write64(uint64_t address, uint64_t value);

/* The same for little-endian registers of 1, 2 or 4 bytes, such as PCI's. */
uint32_t mmio_read_le(uint64_t address, unsigned int width);
void mmio_write_le(uint64_t address, unsigned int width, uint32_t value);

/* Returns the pointer through which we reach a real (physical) address in RAM. */
void *real_pointer(uint64_t address);

/* Gives way to the core's other threads for one round of a busy wait. */
void processor_relax(void);

/* Sleeps until another thread rings our doorbell, or for at most @ticks. It may wake early. */
void processor_sleep(uint32_t ticks);
void doorbell_clear(void);
void doorbell_ring(uint32_t pir);

/* Gives this thread's control registers the values that an OS starts with. */
void processor_prepare_for_os(void);
void processor_set_interrupt_order(bool little_endian);
