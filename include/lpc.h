/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The LPC (Low Pin Count) bus, which connects the console, the clock, the BMC and the flash. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void lpc_init(uint64_t base);
uint8_t lpc_in(uint16_t port);
void lpc_out(uint16_t port, uint8_t value);

#define LPC_FIRMWARE_SIZE 0x10000000ul
void lpc_read_firmware(uint64_t address, uint8_t *to, size_t size);
