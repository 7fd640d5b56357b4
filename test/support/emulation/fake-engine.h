/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A core's IMC engine as the hardware defines it, worked out apart from hw/. */
#pragma once

#include "fake-xscom.h"

/* The values of HTM mode that the machine last built expects. */
extern bool fake_engine_has_ibm_values;
#define ENGINE_RUNNING (fake_engine_has_ibm_values ? 0x9000000000000000ul : 0xe800000000000000ul)
#define ENGINE_STOPPED (fake_engine_has_ibm_values ? 0x8000000000000000ul : 0xe000000000000000ul)

#define ENGINE_EVENT_MASK 0x0402010000000000ul

struct engine_registers {
	uint32_t htm_mode;
	uint32_t pdbar;
	uint32_t event_mask;
	uint32_t trace;
};

/* All of these go by processor_version(). Cores have four threads. */
unsigned int fake_engine_count(void);
struct engine_registers fake_engine_registers(unsigned int core);
uint64_t fake_engine_trace_setting(void);
bool fake_engine_is_running(uint32_t chip, unsigned int core);

/* The quad of @core loses its registers, and answers "offline" until fake_xscom_heal(). */
void fake_engine_power_off_quad(uint32_t chip, unsigned int core);

/*
 * For fake_xscom_watch(): a checkstop if PDBAR is written under a running
 * engine, or if an engine starts on a page that is not the OS's.
 */
void fake_engine_guard(const struct scom_access *write);
