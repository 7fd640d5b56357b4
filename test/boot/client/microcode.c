// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Makes IMC calls while the nest microcode sets itself up again, as it does after a write to
 * Linux's debugfs. On a POWER9 it then makes calls for a quad that has lost its power, which needs
 * five cores of one thread, and deep stop states.
 */
#include "client.h"
#include "registers.h"

#define CORE  OPAL_IMC_COUNTERS_CORE
#define NEST  OPAL_IMC_COUNTERS_NEST
#define START OPAL_IMC_COUNTERS_START
#define STOP  OPAL_IMC_COUNTERS_STOP

#define HOMER_SIZE    0x400000ul
#define NEST_AREA     0x180000
#define CONTROL_BLOCK 0x1bfc00

enum word {
	STATUS,
	COMMAND,
	SPEED,
	VECTOR,
	MODE,
	MODE_IN_EFFECT
};
enum {
	RUNNING = 1,
	PAUSED,
	CLEAR = 3,
	BAD_MODE
};

/* A wrong firmware escapes if the host holds it up for a whole set-up, so we try several times. */
#define ROUNDS 8

#define SLEEPER		  16 /* the only thread of the second quad */
#define SLEEPERS_HTM_MODE 0x11012200
/* ESL without EC: the thread may lose state, but QEMU resumes it at the next instruction. */
#define PSSCR_ESL 0x200000

static volatile uint64_t *block;

static uint64_t now(void)
{
	return read_spr(SPR_TB);
}

static bool is_power9(void)
{
	return read_spr(SPR_PVR) >> 16 == 0x4e;
}

static uint64_t get(enum word word)
{
	return big64(block[word]);
}

static void set(enum word word, uint64_t value)
{
	block[word] = big64(value);
}

static void sleep_at(uint64_t level, uint64_t ticks)
{
	write_spr(SPR_LPCR, read_spr(SPR_LPCR) | LPCR_WAKE_ON_DEC | LPCR_LARGE_DECREMENTER);
	write_spr(SPR_DEC, ticks);
	write_spr(SPR_PSSCR, PSSCR_ESL | level);
	asm volatile("stop" : : : "memory");
}

/* The model's microcode looks at its control block at each stop instruction. */
static void let_microcode_look(void)
{
	sleep_at(0, 1);
}

/* Waits 20 ms, which is longer than any set-up. */
static void let_microcode_finish(void)
{
	uint64_t start;

	let_microcode_look();
	for (start = now(); now() - start < 20 * 512000ul;)
		let_microcode_look();
	let_microcode_look();
}

static void change(enum word word, uint64_t value)
{
	set(word, value);
	let_microcode_look();
}

static void find_control_block(void)
{
	for (uint64_t homer = HOMER_SIZE; homer < 0x80000000; homer += HOMER_SIZE) {
		volatile uint64_t *words = (uint64_t *)(homer + CONTROL_BLOCK);

		if (big64(words[STATUS]) == PAUSED && words[VECTOR])
			block = words;
	}
}

static bool clock_runs(void)
{
	volatile uint64_t *clock =
		block - (CONTROL_BLOCK - NEST_AREA - (is_power9() ? 0x80 : 0x40)) / sizeof(*block);
	uint64_t before;

	let_microcode_finish();
	before = *clock;
	let_microcode_finish();
	return *clock != before;
}

static bool starts_and_counts(void)
{
	bool counts = opal(START, NEST, 0) == OPAL_SUCCESS && clock_runs();

	opal(STOP, NEST, 0);
	let_microcode_finish();
	return counts;
}

/* So that one failure does not cause the next. */
static void revive_microcode(void)
{
	change(COMMAND, CLEAR);
	let_microcode_finish();
	opal(STOP, NEST, 0);
	let_microcode_finish();
}

static void check_set_up_that_waits(void)
{
	change(SPEED, 1);
	let_microcode_finish();
	expect("a new speed leaves a paused microcode with no status", (int64_t)get(STATUS), 0);
	expect("START revives the nest after a new speed", starts_and_counts(), true);
	revive_microcode();

	change(MODE, 7);
	expect("START is refused in a bad mode", opal(START, NEST, 0), OPAL_HARDWARE);
	change(MODE, 0);
	let_microcode_finish();
	expect("a good mode then leaves the microcode with no status", (int64_t)get(STATUS), 0);
	expect("START revives the nest after a bad mode", starts_and_counts(), true);
	revive_microcode();
}

static void check_set_up_under_way(void)
{
	int counted = 0;

	for (int i = 0; i < ROUNDS; i++) {
		change(COMMAND, CLEAR);
		opal(STOP, NEST, 0);
		let_microcode_finish();
		counted += get(STATUS) == PAUSED && starts_and_counts();
	}
	expect("STOP during a set-up pauses the nest, and does not spoil it", counted, ROUNDS);
	revive_microcode();

	counted = 0;
	for (int i = 0; i < ROUNDS; i++) {
		change(MODE, 1);
		let_microcode_finish();
		change(MODE, 0);
		counted += starts_and_counts();
	}
	expect("START during the set-up of a paused nest is not lost", counted, ROUNDS);
	revive_microcode();
}

static void check_unknown_command(void)
{
	change(COMMAND, 99);
	expect("an unknown command stays in the word", (int64_t)get(COMMAND), 99);
	expect("START replaces an unknown command", starts_and_counts(), true);
}

void client_thread(uint64_t pir)
{
	(void)pir;
	for (;;)
		sleep_at(11, 1ul << 50);
}

static void check_offline_quad(void)
{
	uint64_t mode;

	expect("INIT succeeds on a quad that has power",
	       opal(OPAL_IMC_COUNTERS_INIT, CORE, PAGE_OF(SLEEPER), SLEEPER), OPAL_SUCCESS);
	expect("START succeeds on a quad that has power", opal(START, CORE, SLEEPER), OPAL_SUCCESS);
	wait_until_parked(SLEEPER);
	opal(OPAL_START_CPU, SLEEPER, thread_entry);
	while (opal(OPAL_XSCOM_READ, 0, SLEEPERS_HTM_MODE, &mode) != OPAL_WRONG_STATE)
		;
	expect("STOP succeeds on an offline quad", opal(STOP, CORE, SLEEPER), OPAL_SUCCESS);
	expect("START fails on an offline quad", opal(START, CORE, SLEEPER), OPAL_HARDWARE);
}

void client_main(void)
{
	let_microcode_finish();
	find_control_block();
	expect("a microcode in RAM is paused", !!block, true);
	if (!block)
		return;
	check_set_up_that_waits();
	check_set_up_under_way();
	check_unknown_command();
	if (is_power9())
		check_offline_quad();
}
