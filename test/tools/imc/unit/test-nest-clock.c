// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* How long imc waits for a nest's postings, and when it trusts the counts. A file is the clock. */
#include <sys/mman.h>
#include <unistd.h>

#include "external/imc/engines/nest-clock.h"
#include "external/imc/linux/perf.h"
#include "unit.h"

#define NEVER 100000

static int counter = -1;
static uint64_t count;

bool pmu_find_event(const char *pmu, const char *event, struct pmu_event *code)
{
	(void)pmu, (void)event, (void)code;
	return counter >= 0;
}

int perf_try_open(struct perf_event_attr attributes, const struct pmu_event *code, int task,
		  int cpu)
{
	(void)attributes, (void)code, (void)task, (void)cpu;
	return counter;
}

static struct nest_clock *open_clock(bool exists)
{
	counter = exists ? memfd_create("clock", 0) : -1;
	count = 0;
	return nest_clock_open(0);
}

/* The next read() of the counter gives the count. */
static void offer_count(void)
{
	if (counter < 0)
		return;
	assert_int_equal(pwrite(counter, &count, sizeof(count), 0), sizeof(count));
	lseek(counter, 0, SEEK_SET);
}

/* The nest posts every @period milliseconds. Returns how many the wait took. */
static unsigned int wait_for(struct nest_clock *clock, unsigned int period)
{
	offer_count();
	nest_clock_mark(clock);
	for (unsigned int ms = 0;; ms++) {
		count += ms && ms % period == 0;
		offer_count();
		if (!nest_clock_is_awaited(clock, ms))
			return ms;
	}
}

static bool vouches(struct nest_clock *clock, bool has_traffic)
{
	offer_count();
	return nest_clock_vouches(clock, has_traffic);
}

TEST(a_wait_covers_one_whole_period_after_a_posting_at_every_speed)
{
	static const unsigned int periods[] = { 1, 4, 48 };
	struct nest_clock *clock = open_clock(true);

	for_each_item(period, periods) {
		count++;
		assert_int_equal(wait_for(clock, *period), 2 * *period);
		assert_true(vouches(clock, false));
	}
	nest_clock_close(clock);
}

TEST(a_stopped_nest_costs_the_timeout_once_and_is_trusted_one_sample_after_its_return)
{
	struct nest_clock *clock = open_clock(true);

	wait_for(clock, 4);
	assert_in_range(wait_for(clock, NEVER), 100, 200);
	assert_false(vouches(clock, true));
	assert_int_equal(wait_for(clock, NEVER), 5);
	assert_false(vouches(clock, false));

	count++;
	assert_int_equal(wait_for(clock, 48), 48);
	assert_false(vouches(clock, true));
	wait_for(clock, 48);
	assert_true(vouches(clock, false));
	nest_clock_close(clock);
}

TEST(without_a_working_clock_the_wait_is_just_over_a_period)
{
	struct nest_clock *clock = open_clock(false);

	assert_int_equal(wait_for(clock, 1), 5);
	assert_true(vouches(clock, false));
	nest_clock_close(clock);

	clock = open_clock(true);
	wait_for(clock, NEVER);
	assert_int_equal(wait_for(clock, NEVER), 5);
	assert_false(vouches(clock, false));
	assert_true(vouches(clock, true));
	nest_clock_close(clock);
}
