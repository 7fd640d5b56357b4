// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Deep stop states on POWER9. A core that enters one loses power, and with it some SCOM registers.
 * When it wakes, the chip's microcode writes them again from tables in HOMER: one for each core,
 * and one for each quad (a group of four cores). This file adds entries to those tables.
 */
#include "deep-stop.h"

#include <string.h>

#include "lib/byte-order.h"
#include "log.h"
#include "opal.h"
#include "processor.h"

/* Offsets in HOMER. The boot firmware fills in the three words; they are 0 if it is old. */
#define QUAD_VERSION_WORD 0x10001c
#define QUAD_LIMIT_WORD	  0x100068
#define CORE_LIMIT_WORD	  0x200050
#define QUAD_TABLES	  0x120000
#define CORE_TABLES	  0x240000

#define CORE_TABLE_SIZE	    0x100
#define CORE_LIMIT_DEFAULT  15
#define QUAD_LIMIT_DEFAULT  63
#define QUAD_LIMIT_MAX	    255
#define LAST_OLD_VERSION    2
#define OLD_QUAD_TABLE_SIZE 0x1000
#define OLD_QUAD_LIMIT	    31

#define FIRST_QUAD_CHIPLET 0x10
#define FIRST_CORE_CHIPLET 0x20
#define QUADS		   6
#define CORES		   24

/* An entry's header is fixed in the old layout. In the new one it holds the table's limit. */
#define OLD_HEADER 0xdeaddead
#define NEW_HEADER 0x10000000

/* In place of a register's number: the microcode stops at the first, and skips the second. */
#define END_OF_TABLE 0
#define SKIP_ENTRY   0x60000000

#define SPR_LIMIT  1024
#define SPR_OF_MSR 2000 /* the MSR is no special register, so OPAL gives it this number */

struct entry {
	be64 header_and_register;
	be64 value;
};

struct table {
	struct entry *entries;
	uint32_t limit;
	uint32_t header;
};

bool deep_stop_is_offered;

static uint32_t homer_word(const struct chip *chip, uint32_t offset)
{
	return load_be(real_pointer(chip->homer + offset), sizeof(be32));
}

/* Returns false if HOMER's limits cannot be true, or the register is no core's or quad's. */
static bool find_table(const struct chip *chip, uint32_t reg, struct table *table)
{
	uint32_t core = (reg >> 24) - FIRST_CORE_CHIPLET, quad = (reg >> 24) - FIRST_QUAD_CHIPLET;
	bool is_old = homer_word(chip, QUAD_VERSION_WORD) <= LAST_OLD_VERSION;
	uint64_t offset;

	if (core < CORES) {
		table->limit = homer_word(chip, CORE_LIMIT_WORD) ?: CORE_LIMIT_DEFAULT;
		if (table->limit > CORE_TABLE_SIZE / sizeof(struct entry))
			return false;
		offset = CORE_TABLES + core * CORE_TABLE_SIZE;
	} else if (quad < QUADS && is_old) {
		table->limit = OLD_QUAD_LIMIT;
		offset = QUAD_TABLES + quad * OLD_QUAD_TABLE_SIZE;
	} else if (quad < QUADS) {
		table->limit = homer_word(chip, QUAD_LIMIT_WORD) ?: QUAD_LIMIT_DEFAULT;
		if (table->limit > QUAD_LIMIT_MAX)
			return false;
		offset = QUAD_TABLES + quad * (table->limit + 1) * sizeof(struct entry);
	} else {
		return false;
	}
	table->entries = real_pointer(chip->homer + offset);
	table->header = is_old ? OLD_HEADER : NEW_HEADER | table->limit;
	return true;
}

static _Atomic uint64_t *as_atomic(be64 *word)
{
	return (FORCE _Atomic uint64_t *)word;
}

static uint64_t first_word(const struct table *table, uint32_t reg)
{
	return (FORCE uint64_t)to_be64((uint64_t)table->header << 32 | reg);
}

/*
 * A quad's cores share a table, and the microcode may read it at any moment. So a new entry is
 * claimed in one step as one to skip, and gets its register last. That needs no lock.
 */
static bool put_entry(const struct table *table, uint32_t reg, uint64_t value)
{
	for (struct entry *entry = table->entries; entry < table->entries + table->limit; entry++) {
		_Atomic uint64_t *first = as_atomic(&entry->header_and_register);
		uint64_t seen = *first;
		uint32_t its_register = from_be64((FORCE be64)seen);

		if (its_register == reg ||
		    (its_register == END_OF_TABLE &&
		     atomic_compare_exchange_strong(first, &seen, first_word(table, SKIP_ENTRY)))) {
			*as_atomic(&entry->value) = (FORCE uint64_t)to_be64(value);
			*first = first_word(table, reg);
			return true;
		}
	}
	return false;
}

SLOW_PATH const char *deep_stop_keep(const struct chip *chip, uint32_t reg, uint64_t value)
{
	struct table table;

	if (!find_table(chip, reg, &table))
		return "HOMER has no valid restore table for it";
	return put_entry(&table, reg, value) ? NULL : "the restore table is full";
}

static const char *why_not_possible(void)
{
	for_each_chip(chip) {
		if (!chip->generation->has_deep_stop)
			return "only POWER9 has them";
		if (!chip->homer)
			return "a chip has no HOMER";
	}
	for_each_cpu(cpu)
		if (cpu->core_threads == CORE_THREAD_LIMIT)
			return "fused cores do not have them";
	return NULL;
}

/* RAM survives a reboot, and a real machine's boot firmware would have written HOMER afresh. */
static void clear_tables(const struct chip *chip)
{
	store_be(real_pointer(chip->homer + QUAD_VERSION_WORD), sizeof(be32), 0);
	store_be(real_pointer(chip->homer + QUAD_LIMIT_WORD), sizeof(be32), 0);
	store_be(real_pointer(chip->homer + CORE_LIMIT_WORD), sizeof(be32), 0);
	memset(real_pointer(chip->homer + QUAD_TABLES), 0, QUADS * OLD_QUAD_TABLE_SIZE);
	memset(real_pointer(chip->homer + CORE_TABLES), 0, CORES * CORE_TABLE_SIZE);
}

void deep_stop_offer(void)
{
	const char *obstacle = why_not_possible();

	deep_stop_is_offered = !obstacle;
	if (obstacle) {
		log_warning("no deep stop states: %s", obstacle);
		return;
	}
	for_each_chip(chip)
		clear_tables(chip);
	log_info("offering the deep stop states 4, 5 and 11");
}

/* Linux names the special registers that it wants back after a deep stop. QEMU loses none. */
static int64_t opal_slw_set_reg(uint64_t pir, uint64_t spr)
{
	return cpu_find(pir) && (spr < SPR_LIMIT || spr == SPR_OF_MSR) ? OPAL_SUCCESS
								       : OPAL_PARAMETER;
}
OPAL_CALL(OPAL_SLW_SET_REG, opal_slw_set_reg);

/* QEMU's timebase runs on in every stop state. */
static int64_t opal_resync_timebase(void)
{
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_RESYNC_TIMEBASE, opal_resync_timebase);
