// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The IMC calls, and the engine in each core that they drive.
 *
 * An engine posts counts to the page in its PDBAR register for as long as its
 * HTM mode says "running". Core, thread and trace share that one switch. A
 * fused core is two cores with an engine each, which Linux sees as one: we keep
 * one state for the pair, and do everything to both halves.
 *
 * The engine writes memory, so two things always hold: it is started only with
 * a page that the OS owns, and PDBAR never moves while it may be running.
 */
#include "imc.h"

#include <string.h>

#include "catalog/catalog.h"
#include "core.h"
#include "generation.h"
#include "memory-map.h"
#include "nest.h"
#include "opal.h"
#include "xscom.h"

/* Cleared on a processor that runs its cores in fused pairs. */
#define PVR_UNFUSED 0x1000

#define PIR_CORE(pir) (((pir) >> 2) & 0x3f)

#define HTM_STOPPED (HTM_ENABLE | HTM_DIRECT_MEMORY_WRITE)
#define HTM_RUNNING (HTM_STOPPED | HTM_POST)

/* Counts guests as well as the host. */
#define EVENT_MASK (IBM_BIT(5) | IBM_BIT(14) | IBM_BIT(23))

static const struct imc_generation *generation;

/* A fused pair uses the entry of its first half. */
static struct core cores[CHIP_LIMIT][IMC_CORE_LIMIT];
static struct core *core_of_pir[PIR_LIMIT];

#define for_each_engine(engine, core)                                      \
	for (const struct engine *(engine) = (core)->engines,              \
				 *end_ = (engine) + (core)->state->halves; \
	     (engine) < end_; (engine)++)

/* NULL for a PIR that is absent, or on a core that has no engine. */
static struct core *core_find(uint64_t pir)
{
	return pir < PIR_LIMIT ? core_of_pir[pir] : NULL;
}

static bool may_be_running(const struct core *core)
{
	return core->state->mode != IMC_MODE_STOPPED;
}

static bool write_register(struct core *core, uint32_t reg, uint64_t value)
{
	int64_t result = xscom_write(core->chip, reg, value);

	if (unlikely(result != OPAL_SUCCESS))
		imc_note_failed_write(core, reg, value, result);
	return result == OPAL_SUCCESS;
}

/* START and STOP spell out the halves, since a loop costs a plain core a tenth. */
static bool switch_half(struct core *core, unsigned int half, uint64_t htm_mode)
{
	return write_register(core, core->engines[half].htm_mode, htm_mode);
}

static bool is_fused(const struct core *core)
{
	return core->state->halves > 1;
}

/* Tries both halves, whatever becomes of the first. */
static int64_t stop(struct core *core)
{
	bool stopped = switch_half(core, 0, HTM_STOPPED);

	if (is_fused(core))
		stopped &= switch_half(core, 1, HTM_STOPPED);
	core->state->mode = stopped ? IMC_MODE_STOPPED : IMC_MODE_UNKNOWN;
	return stopped ? OPAL_SUCCESS : OPAL_HARDWARE;
}

static SLOW_PATH int64_t stop_after_failure(struct core *core)
{
	stop(core);
	return OPAL_HARDWARE;
}

static int64_t start(struct core *core, enum imc_mode mode)
{
	if (!core->state->page || (mode == IMC_MODE_TRACE && !core->state->trace_ready))
		return OPAL_WRONG_STATE;

	core->state->mode = mode;
	if (!switch_half(core, 0, HTM_RUNNING) ||
	    (is_fused(core) && !switch_half(core, 1, HTM_RUNNING)))
		return stop_after_failure(core);
	return OPAL_SUCCESS;
}

static bool is_counter_page(uint64_t address)
{
	return address && !(address & ~PDBAR_ADDRESS) && memory_is_os_ram(address, IMC_PAGE_SIZE);
}

static bool aim_engine(struct core *core, const struct engine *engine, uint64_t page)
{
	return write_register(core, engine->htm_mode + PDBAR_FROM_HTM_MODE, page) &&
	       write_register(core, engine->event_mask, EVENT_MASK) &&
	       write_register(core, engine->htm_mode, HTM_STOPPED);
}

static int64_t init_core(struct core *core, uint64_t page)
{
	if (!is_counter_page(page))
		return OPAL_PARAMETER;

	/* From here on the old page is gone, and the new one not yet in. */
	core->state->page = 0;
	if (may_be_running(core) && stop(core) != OPAL_SUCCESS)
		return OPAL_HARDWARE;

	for_each_engine(engine, core)
		if (!aim_engine(core, engine, page))
			return stop_after_failure(core);
	core->state->page = to_be64(page);
	return OPAL_SUCCESS;
}

/* The ring's address reaches the engine through LDBAR, not through us. */
static int64_t init_trace(struct core *core)
{
	core->state->trace_ready = false;
	/* Linux sends this as a thread comes online beside counting siblings. */
	if (!may_be_running(core) && stop(core) != OPAL_SUCCESS)
		return OPAL_HARDWARE;

	for_each_engine(engine, core)
		if (!write_register(core, engine->event_mask + TRACE_FROM_EVENT_MASK,
				    generation->trace_setting))
			return OPAL_HARDWARE;
	core->state->trace_ready = true;
	return OPAL_SUCCESS;
}

static void begin_call(struct core *core, enum imc_call call)
{
	lock(&core->lock);
	be64_increment(&core->state->calls[call]);
}

static int64_t end_call(struct core *core, int64_t result)
{
	if (unlikely(result == OPAL_HARDWARE))
		imc_report_hardware_error(core);
	else if (unlikely(result != OPAL_SUCCESS))
		be64_increment(&core->state->refusals);
	unlock(&core->lock);
	return result;
}

static bool is_engine_type(uint64_t type)
{
	return type == OPAL_IMC_COUNTERS_CORE || type == OPAL_IMC_COUNTERS_TRACE;
}

int64_t opal_imc_counters_init(uint64_t type, uint64_t address, uint64_t pir)
{
	struct core *core = core_find(pir);

	if (core && type == OPAL_IMC_COUNTERS_NEST)
		return OPAL_SUCCESS;
	if (!core || !is_engine_type(type))
		return OPAL_PARAMETER;

	begin_call(core, IMC_CALL_INIT);
	return end_call(core, type == OPAL_IMC_COUNTERS_CORE ? init_core(core, address)
							     : init_trace(core));
}
OPAL_CALL(OPAL_IMC_COUNTERS_INIT, opal_imc_counters_init);

HOT_PATH int64_t opal_imc_counters_start(uint64_t type, uint64_t pir)
{
	struct core *core = core_find(pir);

	if (core && type == OPAL_IMC_COUNTERS_NEST)
		return imc_nest_resume(core->chip);
	if (!core || !is_engine_type(type))
		return OPAL_PARAMETER;

	begin_call(core, IMC_CALL_START);
	return end_call(
		core, start(core, type == OPAL_IMC_COUNTERS_CORE ? IMC_MODE_CORE : IMC_MODE_TRACE));
}
OPAL_CALL(OPAL_IMC_COUNTERS_START, opal_imc_counters_start);

/* Needs no INIT or START: Linux sends it at probe, at shutdown and in kdump. */
HOT_PATH int64_t opal_imc_counters_stop(uint64_t type, uint64_t pir)
{
	struct core *core = core_find(pir);

	if (core && type == OPAL_IMC_COUNTERS_NEST)
		return imc_nest_pause(core->chip);
	if (!core || !is_engine_type(type))
		return OPAL_PARAMETER;

	begin_call(core, IMC_CALL_STOP);
	return end_call(core, stop(core));
}
OPAL_CALL(OPAL_IMC_COUNTERS_STOP, opal_imc_counters_stop);

static int64_t stop_and_forget(struct core *core)
{
	lock(&core->lock);
	core->state->page = 0;
	core->state->trace_ready = false;
	return end_call(core, may_be_running(core) ? stop(core) : OPAL_SUCCESS);
}

int64_t imc_stop_all(void)
{
	int64_t result = OPAL_SUCCESS;

	for_each_chip(chip) {
		imc_nest_pause(chip);
		for (unsigned int i = 0; i < IMC_CORE_LIMIT; i++) {
			struct core *core = &cores[chip->id][i];

			if (core->state && stop_and_forget(core) != OPAL_SUCCESS)
				result = OPAL_HARDWARE;
		}
	}
	return result;
}

/* Sets up the thread's core, unless an earlier thread of it has. */
static struct core *add_core(const struct cpu *cpu, unsigned int halves)
{
	unsigned int first = ALIGN_DOWN(PIR_CORE(cpu->pir), halves);
	struct core *core;

	if (first >= generation->cores)
		return NULL;
	core = &cores[cpu->chip->id][first];
	if (core->state)
		return core;

	core->chip = cpu->chip;
	core->state = imc_state_add_core();
	core->state->chip = to_be32(cpu->chip->id);
	core->state->core = to_be32(first);
	core->state->pir = to_be32(cpu->pir);
	core->state->halves = halves;
	for (unsigned int i = 0; i < halves; i++) {
		core->engines[i].htm_mode = imc_register_of(&generation->htm_mode, first + i);
		core->engines[i].event_mask = imc_register_of(&generation->event_mask, first + i);
	}
	return core;
}

bool imc_init(uint32_t pvr)
{
	generation = imc_generation_find(pvr);
	if (!generation)
		return false;

	memset(cores, 0, sizeof(cores));
	memset(core_of_pir, 0, sizeof(core_of_pir));
	imc_state_reset();
	for_each_cpu(cpu) {
		/* QEMU 7.2's POWER10 has a fused PVR, but single threads. */
		bool fused = !(pvr & PVR_UNFUSED) && cpu->core_threads > 1;

		core_of_pir[cpu->pir] = add_core(cpu, fused ? 2 : 1);
	}
	imc_nest_init();
	return true;
}
