// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* IMC on POWER9, POWER10 and Power11, as data. */
#include "generation.h"

#include "lib/compiler.h"
#include "registers.h"
#include "telemark-imc.h"

/*
 * A sample every 250 ticks of the 32 MHz clock, which the two generations feed
 * to different counters. The size field stays 0, for a ring of 256 KiB.
 */
#define TRACE_SETTING(counter)                                                                 \
	(FIELD_PUT(TRACE_SAMPLE_ON, counter) | FIELD_PUT(TRACE_RELOAD, TRACE_OVERFLOW - 250) | \
	 FIELD_PUT(TRACE_CPMC1_EVENT, 4) | FIELD_PUT(TRACE_CPMC2_EVENT, 2))

#define PVR_FAMILY(pvr) ((pvr) >> 16)
#define PVR_CUMULUS	0x2000
#define PVR_MAJOR(pvr)	(((pvr) >> 8) & 0xf)
#define PVR_MINOR(pvr)	((pvr)&0xff)

/* clang-format off */
#define HTM_VALUES(mode, run)	{ .running = (mode) | (run), .stopped = (mode) }
#define POWER9_HTM		HTM_VALUES(HTM_ENABLE | HTM_DIRECT_MEMORY_WRITE, HTM_RUN_ON_POWER9)

#define UNIT(name, bit)			{ name, IBM_BIT(bit), 0 }
#define COMBINED(name, first, last)	{ name, IBM_BITS(first, last), 0 }
#define DEBUG_ONLY(name)		{ name, 0, 0 }

/* Units numbered from 0, on consecutive bits. */
#define UNITS_2(stem, bit)	UNIT(stem "0", bit), UNIT(stem "1", (bit) + 1)
#define UNITS_3(stem, bit)	UNITS_2(stem, bit), UNIT(stem "2", (bit) + 2)
#define UNITS_4(stem, bit)	UNITS_3(stem, bit), UNIT(stem "3", (bit) + 3)
#define UNITS_6(stem, bit)	UNITS_4(stem, bit), \
	UNIT(stem "4", (bit) + 4), UNIT(stem "5", (bit) + 5)
#define UNITS_8(stem, bit)	UNITS_6(stem, bit), \
	UNIT(stem "6", (bit) + 6), UNIT(stem "7", (bit) + 7)

#define SINGLE_MEMORY_CONTROLLERS \
	DEBUG_ONLY("mcs0"), DEBUG_ONLY("mcs1"), DEBUG_ONLY("mcs2"), \
	DEBUG_ONLY("mcs3"), DEBUG_ONLY("mcs4"), DEBUG_ONLY("mcs5"), \
	DEBUG_ONLY("mcs6"), DEBUG_ONLY("mcs7")

/* A POWER10 link's three bits tell which protocol it runs. */
#define LINK_BITS(n)		IBM_BITS(11 + 3 * (n), 13 + 3 * (n))
#define LINK_AS(name, n, mode) \
	{ name, LINK_BITS(n), FIELD_PUT(LINK_BITS(n), mode) }
#define LINK(n) \
	LINK_AS("xlink" #n, n, 5), LINK_AS("alink" #n, n, 6), \
	LINK_AS("otl" #n "_0", n, 7), LINK_AS("otl" #n "_1", n, 7)

static const struct imc_nest_rule power9_nest[] = {
	UNIT("powerbus0", 0),
	COMBINED("mcs01", 1, 2), COMBINED("mcs23", 3, 4),
	COMBINED("mcs45", 5, 6), COMBINED("mcs67", 7, 8),
	SINGLE_MEMORY_CONTROLLERS,
	UNITS_8("mba", 9),
	UNITS_8("centaur", 17),
	UNITS_3("xlink", 25),
	UNITS_2("mcd", 28),
	UNITS_6("phb", 30),
	UNIT("nx", 36),
	UNITS_2("capp", 37),
	UNIT("vas", 39),
	UNIT("int", 40),
	UNITS_4("alink", 41),
	UNITS_6("nvlink", 45),
	{ NULL, 0, 0 }
};

/* These are the events for which IBM's catalog disagrees with IBM's microcode. */
static const struct imc_nest_place power9_places[] = {
	{ "PM_XLINK", 0x118, 0x1d8 },
	{ "PM_NX_",   0x1d8, 0x218 },
	{ "PM_NTL",   0x228, 0x2e8 }, /* this and the next three are NVLink's */
	{ "PM_ATS_",  0x2e8, 0x308 },
	{ "PM_XTS_",  0x308, 0x328 },
	{ "PM_NPCQ",  0x668, 0x6c8 },
	{ "PM_CEN",   0, 0 }, /* the Centaur memory buffers are never posted */
	{ NULL, 0, 0 }
};

static const struct imc_nest_rule power10_nest[] = {
	UNIT("pb", 0),
	COMBINED("mcs01", 1, 4), COMBINED("mcs23", 5, 8),
	SINGLE_MEMORY_CONTROLLERS,
	UNITS_2("pec", 9),
	LINK(0), LINK(1), LINK(2), LINK(3), LINK(4), LINK(5), LINK(6), LINK(7),
	UNITS_3("phb0_", 35),
	UNITS_3("phb1_", 38),
	UNITS_8("ocmb", 41), UNIT("ocmb8", 49), UNIT("ocmb9", 50),
	UNITS_6("ocmb1", 51), /* ocmb10 to ocmb15 */
	UNIT("nx", 57),
	{ NULL, 0, 0 }
};
/* clang-format on */

/* Only the scale-out chip, Nimbus, has trace, and only from revision DD2.2. */
static bool power9_has_trace(uint32_t pvr)
{
	return !(pvr & PVR_CUMULUS) && PVR_MAJOR(pvr) == 2 && PVR_MINOR(pvr) >= 2;
}

static bool power10_has_trace(uint32_t pvr)
{
	(void)pvr;
	return true;
}

/* They are in catalog/builtin.S. */
extern const char timc_builtin_power9[], timc_builtin_power10[];

static const struct imc_generation power9 = {
	.cores = 24,
	.htm_mode = { { 0x10012200, 0x10012300, 0x10012600, 0x10012700 }, 0x01000000 },
	.event_mask = { { 0x20010aa8, 0x21010aa8, 0x22010aa8, 0x23010aa8 }, 0x04000000 },
	.htm = POWER9_HTM,
	.ibm_htm = POWER9_HTM,
	.trace_setting = TRACE_SETTING(1),
	.has_trace = power9_has_trace,
	.nest_rules = power9_nest,
	.nest_places = power9_places,
	.builtin_catalog = timc_builtin_power9,
};

static const struct imc_generation power10 = {
	.cores = 32,
	.htm_mode = { { 0x20018680, 0x20014680, 0x20012680, 0x20011680 }, 0x01000000 },
	.event_mask = { { 0x20028400, 0x20024400, 0x20022400, 0x20021400 }, 0x01000000 },
	.htm = POWER9_HTM,
	.ibm_htm = HTM_VALUES(HTM_ENABLE, HTM_RUN_ON_POWER10),
	.status_started = IBM_BITS(6, 8) | IBM_BIT(10),
	.status_disabled = IBM_BIT(11),
	.trace_setting = TRACE_SETTING(0),
	.has_trace = power10_has_trace,
	.nest_rules = power10_nest,
	.builtin_catalog = timc_builtin_power10,
};

static const struct processor {
	const char *name;
	uint16_t family;
	const struct imc_generation *imc;
	uint32_t borrowed_catalog;
} processors[] = {
	{ "POWER9", 0x004e, &power9, 0 },
	{ "POWER10", 0x0080, &power10, 0 },
	/* Power11 has POWER10's registers, and IBM's catalogs for the two are the same. */
	{ "Power11", 0x0082, &power10, 0x00800200 },
};

/* An unknown processor gets a row of zeros. */
static struct processor find(uint32_t pvr)
{
	for (size_t i = 0; i < ARRAY_SIZE(processors); i++)
		if (processors[i].family == PVR_FAMILY(pvr))
			return processors[i];
	return (struct processor){ 0 };
}

const struct imc_generation *timc_generation_find(uint32_t pvr)
{
	return find(pvr).imc;
}

const char *timc_processor_name(uint32_t pvr)
{
	return find(pvr).name;
}

/* A key is the processor's family and its major revision. */
uint32_t timc_catalog_key(uint32_t pvr)
{
	return pvr & 0xffff0f00;
}

uint32_t timc_borrowed_catalog_key(uint32_t pvr)
{
	return find(pvr).borrowed_catalog;
}
