/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* An engine's registers, in words. */
#pragma once

#include "generation.h"

/* An engine's first three are outside its core, and answer even while the core sleeps. */
enum imc_register_kind {
	IMC_HTM_MODE,
	IMC_IMA_STATUS,
	IMC_PDBAR,
	IMC_EVENT_MASK,
	IMC_TRACE_SETTING,
	IMC_REGISTER_KINDS
};

#define IMC_DESCRIPTION_SIZE 64

const char *timc_register_name(enum imc_register_kind kind);

uint32_t timc_register_address(const struct imc_generation *generation, unsigned int core,
			       enum imc_register_kind kind);

void timc_describe_register(char *text, size_t size, const struct imc_generation *generation,
			    enum imc_register_kind kind, uint64_t value);
