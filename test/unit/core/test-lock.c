// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The spin lock, alone and under the IMC calls, with host threads as CPUs. */
#include <pthread.h>
#include <unistd.h>

#include "fake-processor.h"
#include "imc-rig.h"
#include "lock.h"

#define THREADS 4
#define ROUNDS	200

static struct lock shared;
static unsigned int counter;
static atomic_uint failures;

static void on_every_thread(void *(*work)(void *pir))
{
	/* Two on one core, so that both the core's lock and XSCOM's matter. */
	static uint32_t pirs[THREADS] = { 0, PIR, PIR + 1, PIR + 8 };
	pthread_t threads[THREADS];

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

		lock(&shared);
		seen = counter;
		if (i % 20 == 0)
			processor_relax();
		counter = seen + 1;
		unlock(&shared);
	}
	return NULL;
}

TEST(the_lock_admits_one_thread_at_a_time)
{
	on_every_thread(count);
	assert_int_equal(counter, THREADS * ROUNDS);
}

TEST(the_holder_may_take_it_again_and_only_the_last_unlock_frees_it)
{
	struct lock nested = { 0 };

	fake_processor_become(0);
	for (int i = 0; i < 3; i++)
		lock(&nested);
	for (int i = 0; i < 3; i++) {
		assert_int_not_equal(nested.owner, 0);
		unlock(&nested);
	}
	assert_int_equal(nested.owner, 0);
}

static void *call(void *argument)
{
	uint32_t pir = *(uint32_t *)argument;

	fake_processor_become(pir);
	for (int i = 0; i < ROUNDS / 10; i++) {
		failures += opal_imc_counters_init(CORE, PAGE, pir) != SUCCESS;
		failures += opal_imc_counters_start(CORE, pir) != SUCCESS;
		failures += opal_imc_counters_stop(CORE, pir) != SUCCESS;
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

static void *start_from_sibling(void *unused)
{
	fake_processor_become(PIR + 1);
	failures += opal_imc_counters_start(CORE, PIR + 1) != SUCCESS;
	return unused;
}

static void let_a_sibling_start(const struct scom_access *write)
{
	fake_xscom_watch(fake_engine_guard);
	failures += !!pthread_create(&sibling, NULL, start_from_sibling, NULL);
	/* Time for a wrong answer. The right one does not depend on it. */
	usleep(20000);
	fake_engine_guard(write);
}

TEST(a_start_in_the_middle_of_an_init_waits_for_it)
{
	boot_ready(&machines[3]);
	failures = 0;
	fake_xscom_watch(let_a_sibling_start);
	assert_init(CORE, OTHER_PAGE, PIR, SUCCESS);
	assert_int_equal(pthread_join(sibling, NULL), 0);
	assert_int_equal(failures, 0);
	assert_int_equal(running_halves(), 2);
}
