/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What the tests of the IMC calls share. */
#pragma once

#include "fake-engine.h"
#include "fake-log.h"
#include "fake-machine.h"
#include "imc-abi.h"
#include "host.h"
#include "unit.h"

#define PAGE	   0x10000000ul
#define OTHER_PAGE 0x10002000ul

/* The thread that most tests aim at: on core 4 of chip 8, fused with 5 or not. */
#define CHIP	   8
#define FIRST_HALF 4
#define PIR	   0x810

/* Each generation, fused and not, and one with IBM's HTM values; each with chips 0 and 8. */
extern const struct fake_machine machines[7];

#define assert_init(type, page, pir, result) assert_int_equal(timc_init(type, page, pir), result)
#define assert_start(type, pir, result)	     assert_int_equal(timc_start(type, pir), result)
#define assert_stop(type, pir, result)	     assert_int_equal(timc_stop(type, pir), result)
#define assert_accesses(n)		     assert_int_equal(fake_xscom_journal()->count, n)

/* Builds the machine, starts IMC on it and guards its engines. */
void boot(const struct fake_machine *machine);

/* The same, then both INITs on PIR, perhaps a START, and an empty journal. */
void boot_ready(const struct fake_machine *machine);
void boot_running(const struct fake_machine *machine);

/* Engines per core on the machine last booted. */
unsigned int halves(void);

/* Of the engines of PIR's core. */
unsigned int running_halves(void);

/* Writes of @value to @reg in the journal, whether they failed or not. */
unsigned int writes_of(uint32_t chip, uint32_t reg, uint64_t value);
