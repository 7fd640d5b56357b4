// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The spin lock, alone and under the IMC calls, with host threads as CPUs. */
#include <pthread.h>
#include <unistd.h>

#include "deadline.h"
#include "fake-processor.h"
#include "imc-rig.h"
#include "lock.h"

#define THREADS 4
#define ROUNDS	200

static struct lock shared = { LOCK_FREE };
static unsigned int counter;
static atomic_uint failures;

static void on_every_thread(void *(*work)(void *pir))
{
	/* Two on one core, so that both the core's lock and XSCOM's matter. */
	static uint32_t pirs[THREADS] = { 0, PIR, PIR + 1, PIR + 8 };
	pthread_t threads[THREADS];

	/* The clock stands still, so that no thread is ever taken for a stopped one. */
	fake_timebase_set_step(0);
	for (int i = 0; i < THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, work, &pirs[i]), 0);
	for (int i = 0; i < THREADS; i++)
		assert_int_equal(pthread_join(threads[i], NULL), 0);
}

static void *count(void *pir)
{
	fake_processor_become(*(uint32_t *)pir);
	for (int i = 0; i < ROUNDS; i++) {
		unsigned int seen;

		failures += !lock(&shared, SECS(1));
		seen = counter;
		if (i % 20 == 0)
			processor_relax();
		counter = seen + 1;
		failures += !unlock(&shared);
	}
	return NULL;
}

TEST(the_lock_admits_one_thread_at_a_time)
{
	on_every_thread(count);
	assert_int_equal(counter, THREADS * ROUNDS);
	assert_int_equal(failures, 0);
}

static void hold_as(uint32_t pir, struct lock *held)
{
	fake_processor_reset(FAKE_POWER9);
	fake_processor_become(pir);
	*held = (struct lock){ LOCK_FREE };
	assert_true(lock(held, SECS(1)));
}

TEST(a_call_takes_the_lock_at_once_from_the_call_that_it_interrupted)
{
	struct lock held;

	hold_as(0, &held);
	assert_false(lock(&held, SECS(1)));
	assert_in_range(fake_timebase_peek(), 0, MSECS(1));
	assert_true(unlock(&held));
	assert_false(unlock(&held));
	assert_true(lock(&held, SECS(1)));
}

TEST(a_holder_that_overstays_loses_the_lock_and_cannot_release_it_for_the_next)
{
	struct lock held;

	hold_as(0, &held);
	fake_processor_become(1);
	assert_false(lock(&held, SECS(1)));
	assert_in_range(fake_timebase_peek(), MSECS(997), MSECS(1003));
	fake_processor_become(0);
	assert_false(unlock(&held));
	fake_processor_become(1);
	assert_true(unlock(&held));
}

TEST(a_waiter_that_gives_up_leaves_the_lock_with_its_holder_and_the_next_does_not_wait)
{
	struct lock held;

	hold_as(0, &held);
	fake_processor_become(1);
	assert_false(lock_or_give_up(&held, SECS(1)));
	assert_false(lock_or_give_up(&held, SECS(1)));
	assert_in_range(fake_timebase_peek(), MSECS(997), MSECS(1003));
	fake_processor_become(0);
	assert_true(unlock(&held));
	assert_true(lock_or_give_up(&held, SECS(1)));
}

/* The holder releases the lock and takes it again between two looks of the waiter's. */
static void keep_retaking_for_5_s(uint64_t now)
{
	shared.word = now < SECS(5) ? 0 : LOCK_FREE;
}

TEST(a_holder_that_keeps_taking_the_lock_anew_is_not_taken_for_stopped)
{
	hold_as(0, &shared);
	fake_processor_become(1);
	fake_timebase_watch(keep_retaking_for_5_s);
	assert_true(lock(&shared, SECS(1)));
}

static void *call(void *argument)
{
	uint32_t pir = *(uint32_t *)argument;

	fake_processor_become(pir);
	for (int i = 0; i < ROUNDS / 10; i++) {
		failures += timc_init(CORE, PAGE, pir) != SUCCESS;
		failures += timc_start(CORE, pir) != SUCCESS;
		failures += timc_stop(CORE, pir) != SUCCESS;
	}
	return NULL;
}

/* Gives way in the middle of each access, to let in whoever is not kept out. */
static void guard_and_give_way(const struct scom_access *write)
{
	static atomic_uint inside;

	failures += inside++ != 0;
	processor_relax();
	fake_engine_guard(write);
	inside--;
}

TEST(any_cpus_may_call_at_once)
{
	boot(&machines[3]);
	fake_xscom_watch(guard_and_give_way);
	on_every_thread(call);
	assert_int_equal(failures, 0);
	assert_int_equal(running_halves(), 0);
}

static pthread_t sibling;
static int64_t (*siblings_call)(uint64_t type, uint64_t pir);

static void *call_from_sibling(void *unused)
{
	fake_processor_become(PIR + 1);
	failures += siblings_call(CORE, PIR + 1) != SUCCESS;
	return unused;
}

static void let_a_sibling_call(const struct scom_access *write)
{
	fake_xscom_watch(fake_engine_guard);
	failures += !!pthread_create(&sibling, NULL, call_from_sibling, NULL);
	/* Time for a wrong answer. The right one does not depend on it. */
	usleep(20000);
	fake_engine_guard(write);
}

static void call_in_the_middle_of_an_init(int64_t (*its_call)(uint64_t type, uint64_t pir))
{
	siblings_call = its_call;
	boot_ready(&machines[3]);
	failures = 0;
	fake_timebase_set_step(0);
	fake_xscom_watch(let_a_sibling_call);
	assert_init(CORE, OTHER_PAGE, PIR, SUCCESS);
	assert_int_equal(pthread_join(sibling, NULL), 0);
	assert_int_equal(failures, 0);
}

TEST(a_start_in_the_middle_of_an_init_waits_for_it)
{
	call_in_the_middle_of_an_init(timc_start);
	assert_int_equal(running_halves(), 2);
}

TEST(a_stop_in_the_middle_of_an_init_waits_for_it)
{
	call_in_the_middle_of_an_init(timc_stop);
	assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 0);
}
