// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What we tell about the engines: their live state, and a report on an error. */
#include <stdio.h>
#include <string.h>

#include "core.h"
#include "deadline.h"
#include "generation.h"
#include "imc.h"
#include "log.h"
#include "opal-api.h"
#include "xscom.h"

/* For each core. A broken one can fail at every context switch. */
#define REPORT_INTERVAL SECS(10)

#define STATUS_ERROR	   IBM_BIT(0)
#define STATUS_ACTIVE	   IBM_BIT(1)
#define STATUS_PDBAR_ERROR IBM_BIT(2)

#define EVENT_GROUP(n) IBM_BITS(10 * (n), 10 * (n) + 9)

static struct {
	struct imc_state_header header;
	struct imc_core_state cores[CHIP_LIMIT * IMC_CORE_LIMIT];
} exported;

void imc_state_reset(void)
{
	exported.header = (struct imc_state_header){
		.magic = to_be32(IMC_STATE_MAGIC),
		.version = to_be32(IMC_STATE_VERSION),
		.header_size = to_be32(sizeof(exported.header)),
		.core_size = to_be32(sizeof(*exported.cores)),
	};
}

struct imc_core_state *imc_state_add_core(void)
{
	uint32_t index = from_be32(exported.header.core_count);

	exported.header.core_count = to_be32(index + 1);
	return memset(&exported.cores[index], 0, sizeof(*exported.cores));
}

const void *imc_state(size_t *size)
{
	*size = sizeof(exported.header) +
		from_be32(exported.header.core_count) * sizeof(*exported.cores);
	return &exported;
}

SLOW_PATH void imc_note_failed_write(struct core *core, uint32_t reg, uint64_t value,
				     int64_t result)
{
	core->state->failed_register = to_be32(reg);
	core->state->failed_result = to_be32(result);
	core->state->failed_value = to_be64(value);
	core->state->failed_timebase = to_be64(timebase());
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
		snprintf(text, size, "active %lu, error %lu, PDBAR error %lu",
			 FIELD_GET(STATUS_ACTIVE, value), FIELD_GET(STATUS_ERROR, value),
			 FIELD_GET(STATUS_PDBAR_ERROR, value));
	else if (kind == PDBAR)
		snprintf(text, size, "page 0x%lx", value & PDBAR_ADDRESS);
	else if (kind == EVENT_MASK)
		snprintf(text, size, "groups 0x%03lx 0x%03lx 0x%03lx",
			 FIELD_GET(EVENT_GROUP(0), value), FIELD_GET(EVENT_GROUP(1), value),
			 FIELD_GET(EVENT_GROUP(2), value));
	else
		snprintf(text, size, "every %lu counts of CPMC%lu",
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
		int64_t result = xscom_read(core->chip, registers[kind], &value);
		char meaning[48];

		if (result != OPAL_SUCCESS) {
			log_info("imc:   core %u %s (0x%08x) is unreadable: %s", number,
				 names[kind], registers[kind], xscom_error_name(result));
			continue;
		}
		decode(meaning, sizeof(meaning), kind, value);
		log_info("imc:   core %u %s (0x%08x) = 0x%016lx: %s", number, names[kind],
			 registers[kind], value, meaning);
	}
}

SLOW_PATH void imc_report_hardware_error(struct core *core)
{
	struct imc_core_state *state = core->state;

	be64_increment(&state->hardware_errors);
	if (timebase() < core->quiet_until) {
		core->unreported++;
		return;
	}

	log_error("imc: chip %u core %u: writing 0x%016lx to SCOM 0x%08x: %s", core->chip->id,
		  from_be32(state->core), from_be64(state->failed_value),
		  from_be32(state->failed_register),
		  xscom_error_name((int32_t)from_be32(state->failed_result)));
	if (core->unreported)
		log_info("imc:   errors since the last report: %lu", core->unreported);
	for (unsigned int half = 0; half < state->halves; half++)
		log_registers(core, half);

	core->unreported = 0;
	core->quiet_until = timebase() + REPORT_INTERVAL;
}
