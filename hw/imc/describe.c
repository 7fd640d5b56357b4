// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Names, finds and decodes an engine's registers, for the log and for "imc registers". */
#include "describe.h"

#include <inttypes.h>
#include <stdio.h>

#include "registers.h"

const char *timc_register_name(enum imc_register_kind kind)
{
	static const char *const names[IMC_REGISTER_KINDS] = { "HTM mode", "IMA status", "PDBAR",
							       "event mask", "trace" };

	return names[kind];
}

uint32_t timc_register_address(const struct imc_generation *generation, unsigned int core,
			       enum imc_register_kind kind)
{
	uint32_t htm_mode = imc_register_of(&generation->htm_mode, core);
	uint32_t event_mask = imc_register_of(&generation->event_mask, core);
	const uint32_t addresses[IMC_REGISTER_KINDS] = {
		[IMC_HTM_MODE] = htm_mode,
		[IMC_IMA_STATUS] = htm_mode + STATUS_FROM_HTM_MODE,
		[IMC_PDBAR] = htm_mode + PDBAR_FROM_HTM_MODE,
		[IMC_EVENT_MASK] = event_mask,
		[IMC_TRACE_SETTING] = event_mask + TRACE_FROM_EVENT_MASK,
	};

	return addresses[kind];
}

static const char *state_in_status(const struct imc_generation *generation, uint64_t status)
{
	if (status & generation->status_disabled)
		return ", disabled";
	return status & generation->status_started ? ", started" : "";
}

void timc_describe_register(char *text, size_t size, const struct imc_generation *generation,
			    enum imc_register_kind kind, uint64_t value)
{
	if (kind == IMC_HTM_MODE)
		snprintf(text, size, "%s, %s", value & HTM_ENABLE ? "enabled" : "disabled",
			 imc_htm_is_running(generation, value) ? "running" : "stopped");
	else if (kind == IMC_IMA_STATUS)
		snprintf(text, size,
			 "active %" PRIu64 ", error %" PRIu64 ", PDBAR error %" PRIu64 "%s",
			 FIELD_GET(STATUS_ACTIVE, value), FIELD_GET(STATUS_ERROR, value),
			 FIELD_GET(STATUS_PDBAR_ERROR, value), state_in_status(generation, value));
	else if (kind == IMC_PDBAR)
		snprintf(text, size, "page 0x%" PRIx64, value & PDBAR_ADDRESS);
	else if (kind == IMC_EVENT_MASK)
		snprintf(text, size, "groups 0x%03" PRIx64 " 0x%03" PRIx64 " 0x%03" PRIx64,
			 FIELD_GET(EVENT_GROUP(0), value), FIELD_GET(EVENT_GROUP(1), value),
			 FIELD_GET(EVENT_GROUP(2), value));
	else
		snprintf(text, size, "every %" PRIu64 " counts of CPMC%" PRIu64,
			 TRACE_OVERFLOW - FIELD_GET(TRACE_RELOAD, value),
			 FIELD_GET(TRACE_SAMPLE_ON, value) + 1);
}
