// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Host threads as CPUs that all make calls at once, under ThreadSanitizer. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "fake-processor.h"
#include "fake-ram.h"
#include "imc-rig.h"
#include "imc-state.h"
#include "xscom.h"

#define CALLERS 4
#define ROUNDS	3000

#define SCRATCH_REGISTER 0xf0000
#define SCRATCH_WORDS	 0x20000000ul

/* Each thread keeps its own tally, which so hides no race. */
struct caller {
	pthread_t thread;
	unsigned int index;
	uint32_t target;
	uint64_t calls[IMC_CALLS], refusals, hardware_errors;
	uint64_t xscom_calls, surprises;
};

static pthread_barrier_t starting_line;

/* Only the trace register of PIR's core is ever broken. */
static bool trace_is_broken;

static void tally(struct caller *me, enum imc_call call, int64_t result, int64_t may_be)
{
	me->calls[call]++;
	me->refusals += result == PARAMETER || result == WRONG_STATE;
	me->hardware_errors += result == HARDWARE;
	/* Another thread's stop-all can come between an INIT and its START. */
	me->surprises += result != may_be && !(call == IMC_CALL_START && result == WRONG_STATE);
}

static void use_own_register(struct caller *me, uint64_t value)
{
	uint64_t reg = SCRATCH_REGISTER + me->index;
	uint64_t word = SCRATCH_WORDS + sizeof(value) * me->index;

	me->surprises += opal_xscom_write(CHIP, reg, value) != SUCCESS ||
			 opal_xscom_read(CHIP, reg, word) != SUCCESS ||
			 fake_ram_load(word) != value;
	me->xscom_calls += 2;
}

static void make_a_call(struct caller *me, unsigned int choice)
{
	uint64_t type = choice & 1 ? CORE : TRACE, pir = me->target;
	bool fails = type == TRACE && trace_is_broken && pir / 4 == PIR / 4;

	switch (choice / 2 % 8) {
	case 0:
	case 1:
		tally(me, IMC_CALL_INIT, timc_init(type, PAGE * (me->index + 1) / 2, pir),
		      fails ? HARDWARE : SUCCESS);
		break;
	case 2:
	case 3:
		tally(me, IMC_CALL_START, timc_start(type, pir), SUCCESS);
		break;
	case 4:
		tally(me, IMC_CALL_STOP, timc_stop(type, pir), SUCCESS);
		break;
	case 5:
		tally(me, IMC_CALL_INIT, timc_init(CORE, 1, pir), PARAMETER);
		break;
	case 6:
		use_own_register(me, choice);
		break;
	default:
		me->surprises += timc_start(NEST, pir) != SUCCESS;
		me->surprises += choice & 1 && timc_stop_all() != SUCCESS;
	}
}

static void *make_calls(void *caller)
{
	struct caller *me = caller;
	unsigned int seed = me->index;

	fake_processor_become(me->index);
	pthread_barrier_wait(&starting_line);
	for (int i = 0; i < ROUNDS; i++)
		make_a_call(me, rand_r(&seed));
	return NULL;
}

/* Gives way in the middle of a call, so that calls overlap on one CPU too. */
static void guard_and_yield(const struct scom_access *write)
{
	fake_engine_guard(write);
	if (fake_xscom_journal()->count % 256 == 0)
		processor_relax();
}

static void check_record(const struct imc_core_state *record, const struct caller *callers)
{
	struct caller sum = { 0 };

	for (const struct caller *one = callers; one < callers + CALLERS; one++) {
		if (one->target - from_be32(record->pir) >= 4 * halves())
			continue;
		for (int call = 0; call < IMC_CALLS; call++)
			sum.calls[call] += one->calls[call];
		sum.refusals += one->refusals;
		sum.hardware_errors += one->hardware_errors;
	}
	for (int call = 0; call < IMC_CALLS; call++)
		assert_int_equal(from_be64(record->calls[call]), sum.calls[call]);
	assert_int_equal(from_be64(record->refusals), sum.refusals);
	assert_int_equal(from_be64(record->hardware_errors), sum.hardware_errors);

	for (unsigned int half = 0; half < halves(); half++)
		assert_int_equal(fake_engine_is_running(from_be32(record->chip),
							from_be32(record->core) + half),
				 record->mode != IMC_MODE_STOPPED);
}

static void check_tallies(const struct caller *callers)
{
	const struct scom_journal *journal = fake_xscom_journal();
	size_t size;
	const struct imc_state_header *header = host_imc_state(&size);
	const struct imc_core_state *records = (const void *)(header + 1);

	for (uint32_t i = 0; i < from_be32(header->core_count); i++)
		check_record(&records[i], callers);
	for (unsigned int i = 0; i < CALLERS; i++) {
		uint64_t accesses = 0;

		for (size_t at = 0; at < journal->count; at++)
			accesses += journal->accesses[at].reg == SCRATCH_REGISTER + i;
		assert_int_equal(accesses, callers[i].xscom_calls);
		assert_int_equal(callers[i].surprises, 0);
	}
	assert_int_equal(journal->hangs, 0);
	assert_int_equal(journal->engine_resets != 0, trace_is_broken);
	assert_int_not_equal(
		writes_of(CHIP, fake_engine_registers(FIRST_HALF).htm_mode, ENGINE_RUNNING), 0);
}

static atomic_bool racing;

/* With the clock stopped, a nest call would wait for ever for a command that nobody takes. */
static void *take_commands(void *unused)
{
	while (racing) {
		for_each_fake_chip(chip)
			*(_Atomic uint64_t *)real_pointer(chip->homer + 0x1bfc00 +
							  FAKE_NEST_COMMAND) = 0;
		processor_relax();
	}
	return unused;
}

static void race_on(struct fake_machine machine, const uint32_t *targets)
{
	struct caller callers[CALLERS] = { 0 };
	pthread_t microcode;

	machine.cores = 0xff;
	boot(&machine);
	/* The clock stands still, so that no thread is ever taken for a stopped one. */
	fake_timebase_set_step(0);
	fake_xscom_watch(guard_and_yield);
	fake_nest_set(0, FAKE_NEST_STATUS, 1);
	fake_nest_set(CHIP, FAKE_NEST_STATUS, 1);
	racing = true;
	assert_int_equal(pthread_create(&microcode, NULL, take_commands, NULL), 0);
	if (trace_is_broken)
		fake_xscom_inject(
			(struct scom_fault){ .outcome = SCOM_PARITY_ERROR,
					     .chips = 1 << CHIP,
					     .reg = fake_engine_registers(FIRST_HALF).trace,
					     .times = SCOM_FOR_EVER });

	pthread_barrier_init(&starting_line, NULL, CALLERS);
	for (unsigned int i = 0; i < CALLERS; i++) {
		callers[i].index = i;
		callers[i].target = targets[i];
		assert_int_equal(pthread_create(&callers[i].thread, NULL, make_calls, &callers[i]),
				 0);
	}
	for (unsigned int i = 0; i < CALLERS; i++)
		assert_int_equal(pthread_join(callers[i].thread, NULL), 0);
	pthread_barrier_destroy(&starting_line);
	racing = false;
	assert_int_equal(pthread_join(microcode, NULL), 0);
	check_tallies(callers);
}

static void race(bool broken, const uint32_t targets[CALLERS])
{
	trace_is_broken = broken;
	for_each_item(machine, machines)
		race_on(*machine, targets);
}

TEST(calls_at_once_on_one_core_are_safe_and_all_counted)
{
	race(false, (uint32_t[]){ PIR, PIR + 1, PIR + 2, PIR + 3 });
}

TEST(calls_at_once_on_different_cores_and_chips_are_safe_and_all_counted)
{
	race(false, (uint32_t[]){ PIR, PIR + 4, PIR + 8, 0 });
}

TEST(a_failing_scom_disturbs_no_call_made_at_the_same_time)
{
	race(true, (uint32_t[]){ PIR, PIR + 1, PIR + 8, 0 });
}
