// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* After a hardware error, records the write that failed and logs the core's registers. */
#include "diagnostics.h"

#include <inttypes.h>
#include <stdio.h>

#include "logging.h"
#include "registers.h"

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

SLOW_PATH void timc_note_failed_keep(struct core *core, uint32_t reg, uint64_t value,
				     const char *why)
{
	timc_note_failed_write(core, reg, value, TIMC_HARDWARE);
	core->keep_failure = why;
}

enum kind {
	HTM_MODE,
	STATUS,
	PDBAR,
	EVENT_MASK,
	TRACE,
	KINDS
};

static void decode(char *text, size_t size, enum kind kind, uint64_t value)
{
	if (kind == HTM_MODE)
		snprintf(text, size, "%s, %s", value & HTM_ENABLE ? "enabled" : "disabled",
			 value & HTM_POST ? "running" : "stopped");
	else if (kind == STATUS)
		snprintf(text, size, "active %" PRIu64 ", error %" PRIu64 ", PDBAR error %" PRIu64,
			 FIELD_GET(STATUS_ACTIVE, value), FIELD_GET(STATUS_ERROR, value),
			 FIELD_GET(STATUS_PDBAR_ERROR, value));
	else if (kind == PDBAR)
		snprintf(text, size, "page 0x%" PRIx64, value & PDBAR_ADDRESS);
	else if (kind == EVENT_MASK)
		snprintf(text, size, "groups 0x%03" PRIx64 " 0x%03" PRIx64 " 0x%03" PRIx64,
			 FIELD_GET(EVENT_GROUP(0), value), FIELD_GET(EVENT_GROUP(1), value),
			 FIELD_GET(EVENT_GROUP(2), value));
	else
		snprintf(text, size, "every %" PRIu64 " counts of CPMC%" PRIu64,
			 UINT32_MAX - FIELD_GET(TRACE_RELOAD, value),
			 FIELD_GET(TRACE_SAMPLE_ON, value) + 1);
}

static void log_registers(const struct core *core, unsigned int half)
{
	static const char *const names[KINDS] = { "HTM mode", "IMA status", "PDBAR", "event mask",
						  "trace" };
	const struct engine *engine = &core->engines[half];
	const uint32_t registers[KINDS] = {
		[HTM_MODE] = engine->htm_mode,
		[STATUS] = engine->htm_mode + STATUS_FROM_HTM_MODE,
		[PDBAR] = engine->htm_mode + PDBAR_FROM_HTM_MODE,
		[EVENT_MASK] = engine->event_mask,
		[TRACE] = engine->event_mask + TRACE_FROM_EVENT_MASK,
	};
	unsigned int number = from_be32(core->state->core) + half;

	for (enum kind kind = 0; kind < KINDS; kind++) {
		uint64_t value = 0;
		int64_t result = timc_host_scom_read(core->chip_handle, registers[kind], &value);
		char meaning[48];

		if (result) {
			timc_log(TIMC_LOG_INFO, "imc:   core %u %s (0x%08x) is unreadable: %s",
				 number, names[kind], registers[kind],
				 timc_host_scom_error(result));
			continue;
		}
		decode(meaning, sizeof(meaning), kind, value);
		timc_log(TIMC_LOG_INFO, "imc:   core %u %s (0x%08x) = 0x%016" PRIx64 ": %s", number,
			 names[kind], registers[kind], value, meaning);
	}
}

SLOW_PATH void timc_report_hardware_error(struct core *core)
{
	struct imc_core_state *state = core->state;

	be64_increment(&state->hardware_errors);
	if (timc_host_timebase() < core->quiet_until) {
		core->unreported++;
		return;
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
	for (unsigned int half = 0; half < state->halves; half++)
		log_registers(core, half);

	core->unreported = 0;
	core->quiet_until = timc_host_timebase() + REPORT_INTERVAL;
}
