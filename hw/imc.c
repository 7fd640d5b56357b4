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

#include "imc-catalog.h"
#include "imc-generation.h"
#include "imc-nest.h"
#include "lock.h"
#include "log.h"
#include "memory-map.h"
#include "opal.h"
#include "xscom.h"

/* Cleared on a processor that runs its cores in fused pairs. */
#define PVR_UNFUSED 0x1000

#define PIR_CORE(pir) (((pir) >> 2) & 0x3f)

#define HTM_ENABLE		IBM_BIT(0)
#define HTM_DIRECT_MEMORY_WRITE IBM_BITS(1, 2)
#define HTM_POST		IBM_BIT(4)
#define HTM_STOPPED		(HTM_ENABLE | HTM_DIRECT_MEMORY_WRITE)
#define HTM_RUNNING		(HTM_STOPPED | HTM_POST)

#define PDBAR_FROM_HTM_MODE 0xb
#define PDBAR_ADDRESS	    IBM_BITS(14, 50)

/* Counts guests as well as the host. */
#define EVENT_MASK (IBM_BIT(5) | IBM_BIT(14) | IBM_BIT(23))

#define TRACE_FROM_EVENT_MASK 1

/* A core as the OS sees it. The lock covers its registers and its state. */
struct core {
	struct lock lock;
	const struct chip *chip;
	unsigned int halves; /* 2 if fused */
	struct engine {
		uint32_t htm_mode;
		uint32_t event_mask;
	} engines[2];
	uint64_t page; /* 0 until a core INIT has succeeded */
	bool trace_ready;
	bool may_be_running;
};

static const struct imc_generation *generation;
static bool fusable;

/* A fused pair uses the entry of its first half. */
static struct core cores[CHIP_LIMIT][IMC_CORE_LIMIT];

static bool is_fused(const struct cpu *cpu)
{
	/* QEMU 7.2's POWER10 has the PVR of a fused core, but single threads.
	 */
	return fusable && cpu->core_threads > 1;
}

static unsigned int first_half(const struct cpu *cpu)
{
	return PIR_CORE(cpu->pir) & ~(unsigned int)is_fused(cpu);
}

/* NULL for a PIR that is absent, or on a core that has no engine. */
static struct core *core_find(uint64_t pir)
{
	const struct cpu *cpu = cpu_find(pir);

	if (!cpu || PIR_CORE(cpu->pir) >= generation->cores)
		return NULL;
	return &cores[cpu->chip->id][first_half(cpu)];
}

static SLOW_PATH void report_failure(const struct core *core, uint32_t reg,
				     int64_t result)
{
	log_error("imc: chip %u: write to SCOM 0x%08x: %s", core->chip->id, reg,
		  xscom_error_name(result));
}

static bool write_register(struct core *core, uint32_t reg, uint64_t value)
{
	int64_t result = xscom_write(core->chip, reg, value);

	if (unlikely(result != OPAL_SUCCESS))
		report_failure(core, reg, result);
	return result == OPAL_SUCCESS;
}

/* Tries both halves, whatever becomes of the first. */
static bool stop(struct core *core)
{
	bool stopped = true;

	for (unsigned int i = 0; i < core->halves; i++)
		stopped &= write_register(core, core->engines[i].htm_mode,
					  HTM_STOPPED);
	core->may_be_running = !stopped;
	return stopped;
}

static int64_t start(struct core *core, bool for_trace)
{
	if (!core->page || (for_trace && !core->trace_ready))
		return OPAL_WRONG_STATE;

	core->may_be_running = true;
	for (unsigned int i = 0; i < core->halves; i++) {
		if (!write_register(core, core->engines[i].htm_mode,
				    HTM_RUNNING)) {
			stop(core);
			return OPAL_HARDWARE;
		}
	}
	return OPAL_SUCCESS;
}

static bool aim_engine(struct core *core, const struct engine *engine,
		       uint64_t page)
{
	return write_register(core, engine->htm_mode + PDBAR_FROM_HTM_MODE,
			      page) &&
	       write_register(core, engine->event_mask, EVENT_MASK) &&
	       write_register(core, engine->htm_mode, HTM_STOPPED);
}

static int64_t init_core(struct core *core, uint64_t page)
{
	/* From here on the old page is gone, and the new one not yet in. */
	core->page = 0;
	if (core->may_be_running && !stop(core))
		return OPAL_HARDWARE;

	for (unsigned int i = 0; i < core->halves; i++) {
		if (!aim_engine(core, &core->engines[i], page)) {
			stop(core);
			return OPAL_HARDWARE;
		}
	}
	core->page = page;
	return OPAL_SUCCESS;
}

static int64_t init_trace(struct core *core)
{
	core->trace_ready = false;
	/* Linux sends this as a thread comes online beside counting siblings.
	 */
	if (!core->may_be_running && !stop(core))
		return OPAL_HARDWARE;

	for (unsigned int i = 0; i < core->halves; i++)
		if (!write_register(core,
				    core->engines[i].event_mask +
					    TRACE_FROM_EVENT_MASK,
				    generation->trace_setting))
			return OPAL_HARDWARE;
	core->trace_ready = true;
	return OPAL_SUCCESS;
}

static bool is_counter_page(uint64_t address)
{
	return address && !(address & ~PDBAR_ADDRESS) &&
	       memory_is_os_ram(address, IMC_PAGE_SIZE);
}

static bool is_engine_type(uint64_t type)
{
	return type == OPAL_IMC_COUNTERS_CORE ||
	       type == OPAL_IMC_COUNTERS_TRACE;
}

int64_t opal_imc_counters_init(uint64_t type, uint64_t address, uint64_t pir)
{
	struct core *core = core_find(pir);
	int64_t result;

	if (!core)
		return OPAL_PARAMETER;
	if (!is_engine_type(type))
		return type == OPAL_IMC_COUNTERS_NEST ? OPAL_SUCCESS
						      : OPAL_PARAMETER;
	/* The trace ring's address reaches the engine through LDBAR, not us. */
	if (type == OPAL_IMC_COUNTERS_CORE && !is_counter_page(address))
		return OPAL_PARAMETER;

	lock(&core->lock);
	result = type == OPAL_IMC_COUNTERS_CORE ? init_core(core, address)
						: init_trace(core);
	unlock(&core->lock);
	return result;
}
OPAL_CALL(OPAL_IMC_COUNTERS_INIT, opal_imc_counters_init);

int64_t opal_imc_counters_start(uint64_t type, uint64_t pir)
{
	struct core *core = core_find(pir);
	int64_t result;

	if (!core)
		return OPAL_PARAMETER;
	if (!is_engine_type(type))
		return type == OPAL_IMC_COUNTERS_NEST
			       ? imc_nest_resume(core->chip)
			       : OPAL_PARAMETER;

	lock(&core->lock);
	result = start(core, type == OPAL_IMC_COUNTERS_TRACE);
	unlock(&core->lock);
	return result;
}
OPAL_CALL(OPAL_IMC_COUNTERS_START, opal_imc_counters_start);

/* Needs no INIT or START: Linux sends it at probe, at shutdown and in kdump. */
int64_t opal_imc_counters_stop(uint64_t type, uint64_t pir)
{
	struct core *core = core_find(pir);
	bool stopped;

	if (!core)
		return OPAL_PARAMETER;
	if (!is_engine_type(type))
		return type == OPAL_IMC_COUNTERS_NEST
			       ? imc_nest_pause(core->chip)
			       : OPAL_PARAMETER;

	lock(&core->lock);
	stopped = stop(core);
	unlock(&core->lock);
	return stopped ? OPAL_SUCCESS : OPAL_HARDWARE;
}
OPAL_CALL(OPAL_IMC_COUNTERS_STOP, opal_imc_counters_stop);

static bool stop_and_forget(struct core *core)
{
	bool stopped;

	lock(&core->lock);
	stopped = !core->may_be_running || stop(core);
	core->page = 0;
	core->trace_ready = false;
	unlock(&core->lock);
	return stopped;
}

int64_t imc_stop_all(void)
{
	bool stopped = true;

	for_each_chip(chip) {
		imc_nest_pause(chip);
		for (unsigned int i = 0; i < IMC_CORE_LIMIT; i++)
			stopped &= stop_and_forget(&cores[chip->id][i]);
	}
	return stopped ? OPAL_SUCCESS : OPAL_HARDWARE;
}

static void locate_engines(struct core *core, const struct cpu *cpu)
{
	core->chip = cpu->chip;
	core->halves = is_fused(cpu) ? 2 : 1;
	for (unsigned int i = 0; i < core->halves; i++) {
		unsigned int number = first_half(cpu) + i;

		core->engines[i].htm_mode =
			imc_register_of(&generation->htm_mode, number);
		core->engines[i].event_mask =
			imc_register_of(&generation->event_mask, number);
	}
}

bool imc_init(uint32_t pvr)
{
	generation = imc_generation_find(pvr);
	if (!generation)
		return false;
	fusable = !(pvr & PVR_UNFUSED);

	memset(cores, 0, sizeof(cores));
	for_each_cpu(cpu) {
		struct core *core = core_find(cpu->pir);

		if (core)
			locate_engines(core, cpu);
	}
	imc_nest_init();
	return true;
}
