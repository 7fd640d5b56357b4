// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* After a hardware error, records the write that failed and logs the core's registers. */
#include "diagnostics.h"

#include <inttypes.h>

#include "describe.h"
#include "logging.h"

/* The limit is for each core. A broken one can fail at every context switch. */
#define REPORT_INTERVAL (10000 * TIMC_TICKS_PER_MS)

SLOW_PATH void timc_note_failed_write(struct core *core, uint32_t reg, uint64_t value,
				      int64_t result)
{
	core->state->failed_register = to_be32(reg);
	core->state->failed_result = to_be32(result);
	core->state->failed_value = to_be64(value);
	core->state->failed_timebase = to_be64(timc_host_timebase());
	core->keep_failure = NULL;
}

SLOW_PATH void timc_note_failed_switch(struct core *core, const struct engine *engine, bool running,
				       int64_t failure)
{
	timc_note_failed_write(core, engine->htm_mode,
			       running ? timc_state.htm.running : timc_state.htm.stopped, failure);
}

SLOW_PATH void timc_note_failed_keep(struct core *core, uint32_t reg, uint64_t value,
				     const char *why)
{
	timc_note_failed_write(core, reg, value, TIMC_HARDWARE);
	core->keep_failure = why;
}

/* A failed read can cost a hardware error log, and the next would most likely fail too. */
static bool log_register(const struct core *core, unsigned int number, enum imc_register_kind kind)
{
	uint32_t address = timc_register_address(timc_state.generation, number, kind);
	char meaning[IMC_DESCRIPTION_SIZE];
	uint64_t value = 0;
	int64_t failure = timc_host_scom_read(core->chip_handle, address, &value);

	if (failure) {
		timc_log(TIMC_LOG_INFO, "imc:   core %u %s (0x%08x) is unreadable: %s", number,
			 timc_register_name(kind), address, timc_host_scom_error(failure));
		return false;
	}
	timc_describe_register(meaning, sizeof(meaning), timc_state.generation, kind, value);
	timc_log(TIMC_LOG_INFO, "imc:   core %u %s (0x%08x) = 0x%016" PRIx64 ": %s", number,
		 timc_register_name(kind), address, value, meaning);
	return true;
}

SLOW_PATH void timc_log_registers(const struct core *core)
{
	unsigned int first = from_be32(core->state->core), halves = core->halves;
	/* Any core but the caller's own may be asleep. */
	bool is_awake = core_find(timc_host_thread()) == core;
	enum imc_register_kind last = is_awake ? IMC_TRACE_SETTING : IMC_PDBAR;

	for (unsigned int half = 0; half < halves; half++)
		for (enum imc_register_kind kind = 0; kind <= last; kind++)
			if (!log_register(core, first + half, kind))
				return;
}

SLOW_PATH bool timc_report_hardware_error(struct core *core)
{
	struct imc_core_state *state = core->state;

	be64_increment(&state->hardware_errors);
	if (timc_host_timebase() < core->quiet_until) {
		core->unreported++;
		return false;
	}

	timc_log(TIMC_LOG_ERROR, "imc: chip %u core %u: %s 0x%016" PRIx64 " to SCOM 0x%08x%s: %s",
		 core->chip->id, from_be32(state->core),
		 core->keep_failure ? "cannot restore" : "writing", from_be64(state->failed_value),
		 from_be32(state->failed_register), core->keep_failure ? " after deep stop" : "",
		 core->keep_failure
			 ?: timc_host_scom_error((int32_t)from_be32(state->failed_result)));
	if (core->unreported)
		timc_log(TIMC_LOG_INFO, "imc:   errors since the last report: %" PRIu64,
			 core->unreported);

	core->unreported = 0;
	core->quiet_until = timc_host_timebase() + REPORT_INTERVAL;
	return true;
}
