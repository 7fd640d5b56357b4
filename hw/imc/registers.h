/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The SCOM registers of a core's IMC engine. generation.c has their addresses. */
#pragma once

#include "lib/bits.h"

/* HTM mode is the engine's switch. The HTM (hardware trace macro) is what writes to memory. */
#define HTM_DISABLED		0 /* as after power-on */
#define HTM_ENABLE		IBM_BIT(0)
#define HTM_DIRECT_MEMORY_WRITE IBM_BITS(1, 2)
#define HTM_RUN_ON_POWER10	IBM_BIT(3)
#define HTM_RUN_ON_POWER9	IBM_BIT(4)

#define STATUS_FROM_HTM_MODE 0xa
#define STATUS_ERROR	     IBM_BIT(0)
#define STATUS_ACTIVE	     IBM_BIT(1)
#define STATUS_PDBAR_ERROR   IBM_BIT(2)

/* PDBAR holds the address of the page that receives the core's counts. */
#define PDBAR_FROM_HTM_MODE 0xb
#define PDBAR_ADDRESS	    IBM_BITS(14, 50)

#define EVENT_GROUP(n) IBM_BITS(10 * (n), 10 * (n) + 9)
/* This event mask counts KVM guests as well as the host. */
#define EVENTS_OF_ALL_LEVELS (IBM_BIT(5) | IBM_BIT(14) | IBM_BIT(23))

/* The trace register picks one of the engine's two counters, CPMC1 and CPMC2, to time samples. */
#define TRACE_FROM_EVENT_MASK 1
#define TRACE_SAMPLE_ON	      IBM_BITS(0, 1) /* 0 for CPMC1, 1 for CPMC2 */
#define TRACE_RELOAD	      IBM_BITS(2, 33)
#define TRACE_OVERFLOW	      0xffffffffu /* a counter runs from the reload value to this */
#define TRACE_CPMC1_EVENT     IBM_BITS(34, 40)
#define TRACE_CPMC2_EVENT     IBM_BITS(41, 47)
