// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* processor.h, in POWER instructions. Link-time optimisation inlines them. */
#include "processor.h"

#include "lib/bits.h"
#include "registers.h"

#define HID0_LITTLE_ENDIAN_INTERRUPTS IBM_BIT(4)
#define LPCR_PREFETCH_DEPTH	      IBM_BITS(9, 11)
#define PREFETCH_DEPTH_MEDIUM	      4
#define DSCR_PREFETCH_STRIDES	      IBM_BIT(59)

#define HDEC_MAX ((1ul << (DECREMENTER_BITS - 1)) - 1)

#define read_spr(spr)                                                             \
	({                                                                        \
		uint64_t value_;                                                  \
		asm volatile("mfspr %0,%1" : "=r"(value_) : "i"(spr) : "memory"); \
		value_;                                                           \
	})

#define write_spr(spr, value) \
	asm volatile("mtspr %0,%1" : : "i"(spr), "r"((uint64_t)(value)) : "memory")

#define load_device(instruction, address)                    \
	({                                                   \
		uint64_t value_;                             \
		asm volatile("sync; " instruction " %0,0,%1" \
			     : "=r"(value_)                  \
			     : "r"(address)                  \
			     : "memory");                    \
		value_;                                      \
	})

/* "Z" lets the instruction add up a base and an offset. */
#define store_device(instruction, address, value)   \
	asm volatile("sync; " instruction " %1,%y0" \
		     : "=Z"(*(char *)(address))     \
		     : "r"(value)                   \
		     : "memory")

uint32_t processor_version(void)
{
	return read_spr(SPR_PVR);
}

uint32_t processor_id(void)
{
	uint64_t pir = read_spr(SPR_PIR);

	/* Telling the compiler that the register has 32 bits saves an instruction at each use. */
	if (pir > UINT32_MAX)
		__builtin_unreachable();
	return pir;
}

uint64_t timebase(void)
{
	return read_spr(SPR_TB);
}

uint64_t hmer_read(void)
{
	return read_spr(SPR_HMER);
}

/* A write is ANDed into the register, where other events live too. */
void hmer_keep_only(uint64_t bits)
{
	write_spr(SPR_HMER, bits);
}

uint8_t mmio_read8(uint64_t address)
{
	return load_device("lbzcix", address);
}

uint32_t mmio_read32(uint64_t address)
{
	return __builtin_bswap32(load_device("lwzcix", address));
}

uint64_t mmio_read64(uint64_t address)
{
	return __builtin_bswap64(load_device("ldcix", address));
}

void mmio_write8(uint64_t address, uint8_t value)
{
	store_device("stbcix", address, value);
}

void mmio_write64(uint64_t address, uint64_t value)
{
	store_device("stdcix", address, __builtin_bswap64(value));
}

uint32_t mmio_read_le(uint64_t address, unsigned int width)
{
	if (width == 1)
		return mmio_read8(address);
	return width == 2 ? load_device("lhzcix", address) : load_device("lwzcix", address);
}

void mmio_write_le(uint64_t address, unsigned int width, uint32_t value)
{
	if (width == 1)
		mmio_write8(address, value);
	else if (width == 2)
		store_device("sthcix", address, value);
	else
		store_device("stwcix", address, value);
}

/* We run in real mode. */
void *real_pointer(uint64_t address)
{
	return (void *)address;
}

/* Low thread priority, then back to medium. */
void processor_relax(void)
{
	asm volatile("or 1,1,1; or 2,2,2" : : : "memory");
}

/* With PSSCR 0, any pending interrupt resumes at the next instruction. */
void processor_sleep(uint32_t ticks)
{
	write_spr(SPR_DEC, ticks);
	write_spr(SPR_HDEC, HDEC_MAX);
	write_spr(SPR_PSSCR, 0);
	asm volatile("stop" : : : "memory");
}

void doorbell_clear(void)
{
	asm volatile("msgclr %0; sync" : : "r"(DOORBELL_SERVER) : "memory");
}

void doorbell_ring(uint32_t pir)
{
	asm volatile("sync; msgsnd %0" : : "r"(DOORBELL_SERVER | pir) : "memory");
}

void processor_prepare_for_os(void)
{
	/* This also makes the decrementer 32 bits wide, so it comes first. */
	write_spr(SPR_LPCR, FIELD_PUT(LPCR_PREFETCH_DEPTH, PREFETCH_DEPTH_MEDIUM) |
				    LPCR_WAKE_ON_DOORBELL | LPCR_WAKE_ON_DEC);
	asm volatile("isync" : : : "memory");
	write_spr(SPR_DEC, INT32_MAX);
	write_spr(SPR_HDEC, HDEC_MAX);
	write_spr(SPR_DSCR, DSCR_PREFETCH_STRIDES);
	write_spr(SPR_PSSCR, 0);

	/* An earlier OS may have locked memory keys, or hidden instructions. */
	write_spr(SPR_AMR, 0);
	write_spr(SPR_IAMR, 0);
	write_spr(SPR_PCR, 0);

	/* This sets the thread's priority to medium, the normal one. */
	asm volatile("or 2,2,2");
}

void processor_set_interrupt_order(bool little_endian)
{
	uint64_t hid0 = read_spr(SPR_HID0) & ~HID0_LITTLE_ENDIAN_INTERRUPTS;

	asm volatile("sync" : : : "memory");
	write_spr(SPR_HID0, little_endian ? hid0 | HID0_LITTLE_ENDIAN_INTERRUPTS : hid0);
	asm volatile("isync" : : : "memory");
}
