// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The XSCOM model. Its numbers are the hardware's, not taken from the driver. */
#include "fake-xscom.h"

#include <stdlib.h>
#include <string.h>

#include "checkstop.h"
#include "fake-processor.h"

#define HMER_FAIL	0x0080000000000000ul
#define HMER_DONE	0x0040000000000000ul
#define HMER_CODE_SHIFT 40

#define WINDOW_SIZE 0x400000000ul

/* Zeros to these reset an engine: the first on the issuing chip. */
static const uint32_t reset_sequence[] = { 0x90018, 0x90012, 0x90013 };

static struct scom_register {
	uint32_t chip;
	uint32_t reg;
	uint64_t value;
} * registers;
static size_t register_count, register_room;

static struct scom_fault faults[16];
static size_t fault_count;

static struct scom_journal journal;
static size_t journal_room;

static bool needs_reset[FAKE_CHIP_LIMIT];
static size_t reset_progress;
static uint32_t reset_target;

static void (*watch)(const struct scom_access *write);
static void (*watch_after)(const struct scom_access *write);

static void *with_room(void *array, size_t count, size_t *room, size_t size)
{
	if (count < *room)
		return array;
	*room = 2 * count + 64;
	array = reallocarray(array, *room, size);
	if (!array)
		checkstop("the host is out of memory");
	return array;
}

static struct scom_register *find_register(uint32_t chip, uint32_t reg)
{
	for (size_t i = 0; i < register_count; i++)
		if (registers[i].reg == reg && registers[i].chip == chip)
			return &registers[i];
	return NULL;
}

uint64_t fake_xscom_peek(uint32_t chip, uint32_t reg)
{
	const struct scom_register *found = find_register(chip, reg);

	return found ? found->value : 0;
}

void fake_xscom_poke(uint32_t chip, uint32_t reg, uint64_t value)
{
	struct scom_register *found = find_register(chip, reg);

	if (!found) {
		registers =
			with_room(registers, register_count, &register_room, sizeof(*registers));
		found = &registers[register_count++];
	}
	*found = (struct scom_register){ chip, reg, value };
}

void fake_xscom_inject(struct scom_fault fault)
{
	if (fault_count == ARRAY_SIZE(faults))
		checkstop("more than %zu faults", ARRAY_SIZE(faults));
	if (!fault.times)
		fault.times = 1;
	faults[fault_count++] = fault;
}

void fake_xscom_heal(void)
{
	fault_count = 0;
}

const struct scom_journal *fake_xscom_journal(void)
{
	return &journal;
}

void fake_xscom_clear_journal(void)
{
	journal = (struct scom_journal){ .accesses = journal.accesses };
}

void fake_xscom_watch(void (*watcher)(const struct scom_access *write))
{
	watch = watcher;
}

void fake_xscom_watch_after(void (*watcher)(const struct scom_access *write))
{
	watch_after = watcher;
}

void fake_xscom_reset(void)
{
	register_count = reset_progress = 0;
	memset(needs_reset, 0, sizeof(needs_reset));
	fake_xscom_heal();
	fake_xscom_clear_journal();
	watch = watch_after = NULL;
}

bool fake_xscom_is_reset_register(uint32_t reg)
{
	for (size_t i = 0; i < ARRAY_SIZE(reset_sequence); i++)
		if (reg == reset_sequence[i])
			return true;
	return false;
}

static bool matches(const struct scom_fault *fault, const struct scom_access *access)
{
	if (fault->chips && !(fault->chips >> access->chip & 1))
		return false;
	return fault->reg ? fault->reg == access->reg : !fake_xscom_is_reset_register(access->reg);
}

static struct scom_fault fate_of(const struct scom_access *access)
{
	if (needs_reset[access->chip] && !fake_xscom_is_reset_register(access->reg)) {
		journal.hangs++;
		return (struct scom_fault){ .outcome = SCOM_NO_REPLY };
	}
	for (size_t i = 0; i < fault_count; i++) {
		struct scom_fault *fault = &faults[i];

		if (!fault->times || !matches(fault, access))
			continue;
		if (fault->after) {
			fault->after--;
			continue;
		}
		fault->times -= fault->times != SCOM_FOR_EVER;
		return *fault;
	}
	return (struct scom_fault){ .outcome = SCOM_OK };
}

static void follow_reset(const struct scom_access *access)
{
	if (access->reg == reset_sequence[0]) {
		reset_progress = 0;
		reset_target = processor_id() >> 8;
	} else if (access->reg == reset_sequence[1]) {
		reset_target = access->chip;
	}

	if (!access->is_write || access->value || access->outcome != SCOM_OK ||
	    access->reg != reset_sequence[reset_progress] || access->chip != reset_target) {
		reset_progress = 0;
	} else if (++reset_progress == ARRAY_SIZE(reset_sequence)) {
		reset_progress = 0;
		needs_reset[access->chip] = false;
		journal.engine_resets++;
	}
}

static void reply(const struct scom_fault *fate)
{
	uint64_t failure = HMER_FAIL | (uint64_t)fate->outcome << HMER_CODE_SHIFT;

	if (fate->outcome == SCOM_NO_REPLY)
		fake_hmer_post(0, 0, 0);
	else
		fake_hmer_post(HMER_DONE, fate->outcome == SCOM_OK ? 0 : failure, fate->delay);
}

void (*fake_other_device)(uint64_t address, uint64_t value);
uint64_t fake_other_device_load;

static bool is_xscom(uint64_t address)
{
	return (address - FAKE_XSCOM_BASE(0)) % (FAKE_XSCOM_BASE(1) - FAKE_XSCOM_BASE(0)) <
	       WINDOW_SIZE;
}

static struct scom_access decode(uint64_t address)
{
	for (uint32_t chip = 0; chip < FAKE_CHIP_LIMIT; chip++) {
		uint64_t offset = address - FAKE_XSCOM_BASE(chip);

		if (offset < WINDOW_SIZE && offset % 8 == 0)
			return (struct scom_access){ .chip = chip, .reg = offset / 8 };
	}
	checkstop("0x%lx is no XSCOM address", address);
}

static uint64_t perform(struct scom_access *access)
{
	struct scom_fault fate = fate_of(access);
	bool ok = fate.outcome == SCOM_OK;

	access->outcome = fate.outcome;
	access->time = fake_timebase_peek();
	if (!access->is_write) {
		access->value = ok ? fake_xscom_peek(access->chip, access->reg) : UINT64_MAX;
	} else if (ok || fate.write_lands) {
		if (watch)
			watch(access);
		fake_xscom_poke(access->chip, access->reg, access->value);
	}
	needs_reset[access->chip] |= !ok && fate.outcome != SCOM_BUSY;
	follow_reset(access);
	reply(&fate);

	journal.accesses =
		with_room(journal.accesses, journal.count, &journal_room, sizeof(*access));
	journal.accesses[journal.count++] = *access;
	if (watch_after && access->is_write)
		watch_after(access);
	return access->value;
}

enum scom_outcome fake_xscom_access(struct scom_access *access)
{
	perform(access);
	needs_reset[access->chip] = false;
	return access->outcome;
}

uint64_t mmio_read64(uint64_t address)
{
	struct scom_access access;

	if (fake_other_device && !is_xscom(address)) {
		fake_other_device_load = address;
		return 0;
	}
	access = decode(address);
	return perform(&access);
}

void mmio_write64(uint64_t address, uint64_t value)
{
	struct scom_access access;

	if (fake_other_device && !is_xscom(address))
		return fake_other_device(address, value);
	access = decode(address);
	access.is_write = true;
	access.value = value;
	perform(&access);
}
