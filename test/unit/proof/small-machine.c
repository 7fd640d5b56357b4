// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The firmware goes by the records that it exports, so writing those and the
 * registers sets its state. Their counters, which decide nothing, are left out.
 */
#include "small-machine.h"

#include <string.h>

#include "checkstop.h"
#include "fake-engine.h"
#include "fake-machine.h"
#include "imc-state.h"
#include "host.h"

/* Neighbours in one quad when plain, in two when fused. */
#define FIRST_CORE 2

static uint32_t version;
static unsigned int halves;
static uint32_t addresses[CORES][2][REGISTERS];
static struct imc_core_state *records[CORES];

static unsigned int core_number(int core, unsigned int half)
{
	return FIRST_CORE + core * halves + half;
}

uint64_t small_machine_pir(int core, bool last_thread)
{
	return (SMALL_CHIP << 8 | core_number(core, 0) << 2) + (last_thread ? 4 * halves - 1 : 0);
}

void small_machine_build(uint32_t pvr, bool ibm_htm)
{
	version = pvr;
	halves = pvr & 0x1000 ? 1 : 2;
	fake_machine_build(
		&(struct fake_machine){ .pvr = pvr,
					.ibm_htm = ibm_htm,
					.chips = 1 << SMALL_CHIP,
					.chips_without_cores = 1,
					.cores = ((1 << CORES * halves) - 1) << FIRST_CORE });

	for (int core = 0; core < CORES; core++) {
		for (unsigned int half = 0; half < halves; half++) {
			struct engine_registers engine =
				fake_engine_registers(core_number(core, half));
			uint32_t *address = addresses[core][half];

			address[HTM_MODE] = engine.htm_mode;
			address[PDBAR] = engine.pdbar;
			address[EVENT_MASK] = engine.event_mask;
			address[TRACE_SETTING] = engine.trace;
		}
	}
}

static struct imc_core_state *find_record(uint64_t pir)
{
	size_t size;
	struct imc_state_header *header = (void *)host_imc_state(&size);
	struct imc_core_state *record = (void *)(header + 1);

	for (uint32_t i = 0; i < from_be32(header->core_count); i++)
		if (from_be32(record[i].pir) == pir)
			return &record[i];
	checkstop("no record is exported for PIR 0x%lx", pir);
}

static void read_records(struct core_view *cores)
{
	for (int core = 0; core < CORES; core++) {
		cores[core].page = from_be64(records[core]->page);
		cores[core].mode = records[core]->mode;
		cores[core].trace_ready = records[core]->trace_ready;
	}
}

static void write_records(const struct core_view *cores)
{
	for (int core = 0; core < CORES; core++) {
		records[core]->page = to_be64(cores[core].page);
		records[core]->mode = cores[core].mode;
		records[core]->trace_ready = cores[core].trace_ready;
	}
}

void small_machine_read(struct core_view *cores)
{
	memset(cores, 0, CORES * sizeof(*cores));
	read_records(cores);
	for (int core = 0; core < CORES; core++)
		for (unsigned int half = 0; half < halves; half++)
			for (int reg = 0; reg < REGISTERS; reg++)
				cores[core].half[half][reg] =
					fake_xscom_peek(SMALL_CHIP, addresses[core][half][reg]);
}

static void poke(const struct core_view *cores, int core, unsigned int half,
		 enum engine_register reg)
{
	fake_xscom_poke(SMALL_CHIP, addresses[core][half][reg], cores[core].half[half][reg]);
}

void small_machine_set(const struct core_view *cores)
{
	fake_xscom_heal();
	fake_xscom_clear_journal();
	write_records(cores);
	for (int core = 0; core < CORES; core++)
		for (unsigned int half = 0; half < halves; half++)
			for (int reg = 0; reg < REGISTERS; reg++)
				poke(cores, core, half, reg);
}

void small_machine_boot(struct step *step)
{
	fake_xscom_reset();
	/* Live microcode, or each boot would wait for it. */
	for_each_fake_chip(chip)
		fake_nest_set(chip->id, FAKE_NEST_STATUS, 1);
	if (!host_start_imc())
		checkstop("no IMC on PVR 0x%08x", version);
	if (fake_engine_has_ibm_values)
		timc_use_ibm_htm_values();
	for (int core = 0; core < CORES; core++)
		records[core] = find_record(small_machine_pir(core, false));
	*step = (struct step){ .halves = halves };
	read_records(step->before);
}

/* Sets the registers that @access has changed, if any, to their values in @cores. */
static void restore(const struct engine_access *access, const struct core_view *cores)
{
	if (access->landed)
		poke(cores, access->core, access->half, access->reg);
	for (unsigned int half = 0; access->offline && half < halves; half++)
		poke(cores, access->core, half, HTM_MODE);
}

void small_machine_undo(const struct step *step)
{
	write_records(step->before);
	for (size_t i = 0; i < step->access_count; i++)
		restore(&step->accesses[i], step->before);
}

static bool locate(const struct scom_access *access, struct engine_access *at)
{
	const uint32_t status_from_htm_mode = 0xa;

	for (at->core = 0; at->core < CORES; at->core++) {
		for (at->half = 0; at->half < halves; at->half++) {
			const uint32_t *address = addresses[at->core][at->half];

			for (at->reg = 0; at->reg < REGISTERS; at->reg++)
				if (access->reg == address[at->reg])
					return true;
			if (access->reg == address[HTM_MODE] + status_from_htm_mode)
				return true;
		}
	}
	return false;
}

static void add_access(struct step *step, const struct scom_access *scom, enum write_fate fate)
{
	struct engine_access access = { .value = scom->value,
					.is_write = scom->is_write,
					.failed = fate != WORKS,
					.offline = fate == FINDS_IT_OFFLINE };
	struct core_view *core;

	if (scom->chip != SMALL_CHIP || !locate(scom, &access) ||
	    step->access_count == ARRAY_SIZE(step->accesses)) {
		step->strayed = true;
		return;
	}
	access.landed = access.is_write && access.reg < REGISTERS &&
			(fate == WORKS || fate == FAILS_BUT_LANDS);
	step->accesses[step->access_count++] = access;

	core = &step->after[access.core];
	if (access.landed)
		core->half[access.half][access.reg] = access.value;
	if (access.offline)
		core->half[0][HTM_MODE] = core->half[1][HTM_MODE] = 0;
}

static bool read_journal(struct step *step, struct failure failure)
{
	const struct scom_journal *journal = fake_xscom_journal();
	bool failed = false;

	for (size_t i = 0; i < journal->count; i++) {
		const struct scom_access *access = &journal->accesses[i];
		enum write_fate fate = WORKS;

		if (fake_xscom_is_reset_register(access->reg))
			continue;
		if (access->outcome != SCOM_OK) {
			fate = failed ? failure.rest : failure.first;
			failed = true;
		}
		add_access(step, access, fate);
	}
	for (size_t i = 0; i < step->access_count; i++)
		if (step->accesses[i].offline)
			restore(&step->accesses[i], step->after);
	if (journal->hangs)
		checkstop("an access without a reset after a failed one");
	return failed;
}

static void inject(enum write_fate fate, unsigned int after, unsigned int times)
{
	enum scom_outcome outcome = fate == FINDS_IT_OFFLINE ? SCOM_OFFLINE : SCOM_PARITY_ERROR;

	if (fate != WORKS)
		fake_xscom_inject((struct scom_fault){ .outcome = outcome,
						       .after = after,
						       .times = times,
						       .write_lands = fate == FAILS_BUT_LANDS });
}

int64_t small_machine_perform(const struct call *call)
{
	switch (call->verb) {
	case INIT:
		return timc_init(call->type, call->page, call->pir);
	case START:
		return timc_start(call->type, call->pir);
	case STOP:
		return timc_stop(call->type, call->pir);
	default:
		return timc_stop_all();
	}
}

bool small_machine_call(struct step *step, const struct call *call, struct failure failure)
{
	fake_xscom_heal();
	fake_xscom_clear_journal();
	inject(failure.first, failure.after, 1);
	inject(failure.rest, failure.after, SCOM_FOR_EVER);
	fake_nest_set(SMALL_CHIP, FAKE_NEST_STATUS, call->nest_status);
	fake_nest_set(SMALL_CHIP, FAKE_NEST_COMMAND, 0);

	step->call = call;
	step->result = small_machine_perform(call);

	step->nest_command = fake_nest_get(SMALL_CHIP, FAKE_NEST_COMMAND);
	step->access_count = 0;
	step->strayed = false;
	memcpy(step->after, step->before, sizeof(step->after));
	read_records(step->after);
	return read_journal(step, failure);
}
