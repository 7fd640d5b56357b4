// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* imc registers on a made-up fused POWER10 core, for what the model cannot do: refuse, or go wrong. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>

#include "external/imc/registers/survey.h"
#include "external/imc/registers/visit.h"
#include "lib/compiler.h"
#include "unit.h"

#define CHIP	8
#define RUNNING 0xe800000000000000
#define STOPPED 0xe000000000000000
#define PAGE	0x2ae14000

/* Cores 4 and 5, by the manual's table, in the order of enum step. */
static const uint32_t addresses[2][STEPS] = {
	{ 0x2101868b, 0x21028400, 0x21028401, 0x21018680, 0x2101868a, 0x21018680, 0x2101868a },
	{ 0x2101468b, 0x21024400, 0x21024401, 0x21014680, 0x2101468a, 0x21014680, 0x2101468a },
};

static struct fake {
	uint64_t values[2][STEPS];
	int64_t results[2][STEPS];
	const char *out_of_reach;
	bool is_counting;
	int ioctl_error, reads;
} fake;

static struct surveyed_core core;
static struct survey survey;

const char *visit_core(int chip, int number)
{
	assert_true(chip == CHIP && number == 4);
	return fake.out_of_reach;
}

const char *visit_start_counting(int *event)
{
	*event = open("/dev/null", O_RDONLY | O_CLOEXEC);
	fake.is_counting = true;
	return NULL;
}

int __wrap_ioctl(int device, unsigned long request, uint64_t *words);
int __wrap_ioctl(int device, unsigned long request, uint64_t *words)
{
	(void)device;
	assert_int_equal(request, _IOR('o', 2, uint64_t[4]));
	assert_int_equal(words[0], CHIP);
	fake.reads++;
	errno = fake.ioctl_error;
	if (errno)
		return -1;
	for (int half = 0; half < 2; half++) {
		for (int step = fake.is_counting ? COUNTING_HTM_MODE : 0; step < STEPS; step++) {
			if (addresses[half][step] != words[1])
				continue;
			words[2] = fake.values[half][step];
			words[3] = fake.results[half][step];
			return 0;
		}
	}
	fail_msg("%#lx is no IMC register of this core", words[1]);
	return -1;
}

/* Some reasons are allocated for the life of the program. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

static void set_up_healthy_core(void)
{
	const uint64_t values[STEPS] = { PAGE,	   0x0402010000000000, 0x3fffffc142020000,
					 STOPPED,  1ul << 52,	       RUNNING,
					 1ul << 53 };

	fake = (struct fake){ 0 };
	memcpy(fake.values[0], values, sizeof(values));
	memcpy(fake.values[1], values, sizeof(values));
	core = (struct surveyed_core){ CHIP, 2, { { .core = 4 }, { .core = 5 } } };
	survey = (struct survey){ .generation = timc_generation_find(0x00800200),
				  .has_core_pmu = true,
				  .has_trace_pmu = true,
				  .cores = &core,
				  .core_count = 1 };
}

static void run_survey(void)
{
	survey_read_core(&survey, &core, -1);
	survey_compare_core(&survey, &core);
}

static void assert_reading(int half, enum step step, enum verdict verdict, const char *words)
{
	const struct register_reading *reading = &core.engines[half].readings[step];

	assert_int_equal(reading->verdict, verdict);
	if (!strstr(reading->reason, words))
		fail_msg("'%s' lacks '%s'", reading->reason, words);
}

TEST(a_healthy_core_is_as_expected)
{
	set_up_healthy_core();
	run_survey();
	assert_int_equal(survey_count(&survey, AS_EXPECTED), 2 * STEPS);
	assert_int_equal(fake.reads, 2 * STEPS);
}

TEST(a_core_that_has_been_in_a_deep_stop_state_is_as_expected)
{
	set_up_healthy_core();
	fake.values[0][FOUND_HTM_MODE] = fake.values[1][FOUND_HTM_MODE] = 0;
	run_survey();
	assert_int_equal(survey_count(&survey, AS_EXPECTED), 2 * STEPS);
}

TEST(each_wrong_value_is_the_only_difference)
{
	static const struct {
		enum step step;
		uint64_t value, expected;
		const char *words;
	} cases[] = {
		{ FOUND_PDBAR, 0, 0, "no page" },
		{ FOUND_PDBAR, PAGE + 0x2000, PAGE, "different pages" },
		{ FOUND_PDBAR, PAGE | 1ul << 57, PAGE, "no part of a page" },
		{ FOUND_EVENT_MASK, 0x0001020000000000, 0x0402010000000000, "other events" },
		{ FOUND_TRACE_SETTING, 0x7fffffc142020000, 0x3fffffc142020000, "samples" },
		{ FOUND_HTM_MODE, 0x8000000000000000, STOPPED, "\"stopped\"" },
		{ FOUND_HTM_MODE, 0x9000000000000000, RUNNING, "\"running\"" },
		{ FOUND_IMA_STATUS, 1ul << 63, 0, "error" },
		{ COUNTING_HTM_MODE, STOPPED, RUNNING, "half of a fused core" },
		{ COUNTING_HTM_MODE, 0x9000000000000000, RUNNING, "\"running\"" },
		{ COUNTING_IMA_STATUS, 1ul << 61, 0, "error" },
		{ COUNTING_IMA_STATUS, 1ul << 52, 0, "stays disabled" },
	};

	for_each_item(wrong, cases) {
		set_up_healthy_core();
		fake.values[1][wrong->step] = wrong->value;
		run_survey();
		assert_reading(1, wrong->step, DIFFERENT, wrong->words);
		assert_int_equal(core.engines[1].readings[wrong->step].expected, wrong->expected);
		assert_int_equal(survey_count(&survey, DIFFERENT), 1);
	}
}

TEST(a_core_that_does_not_start_at_all_is_not_blamed_on_fusing)
{
	set_up_healthy_core();
	fake.values[0][COUNTING_HTM_MODE] = fake.values[1][COUNTING_HTM_MODE] = STOPPED;
	run_survey();
	assert_reading(0, COUNTING_HTM_MODE, DIFFERENT, "not started");
	assert_reading(1, COUNTING_HTM_MODE, DIFFERENT, "not started");
}

TEST(ibms_values_are_expected_if_the_firmware_says_that_it_uses_them)
{
	set_up_healthy_core();
	survey.has_ibm_htm = true;
	fake.values[0][FOUND_HTM_MODE] = 0x8000000000000000;
	fake.values[0][COUNTING_HTM_MODE] = 0x9000000000000000;
	run_survey();
	assert_int_equal(survey_count(&survey, DIFFERENT), 2);
	assert_reading(1, FOUND_HTM_MODE, DIFFERENT, "another value");
	assert_reading(1, COUNTING_HTM_MODE, DIFFERENT, "another value");
}

TEST(an_engine_that_refuses_a_read_is_left_alone_and_shows_no_difference)
{
	static const struct {
		int64_t result;
		const char *words;
	} cases[] = { { -14, "asleep" },
		      { -25, "not configured" },
		      { -26, "address" },
		      { -28, "code -28" } };

	for_each_item(refusal, cases) {
		set_up_healthy_core();
		fake.values[0][FOUND_PDBAR] = UINT64_MAX;
		fake.results[0][FOUND_PDBAR] = refusal->result;
		run_survey();
		assert_reading(0, FOUND_PDBAR, NOT_AVAILABLE, refusal->words);
		assert_reading(0, COUNTING_IMA_STATUS, NOT_AVAILABLE, "earlier read");
		assert_int_equal(fake.reads, 1 + STEPS);
		assert_int_equal(survey_count(&survey, AS_EXPECTED), STEPS);
		assert_int_equal(survey.failures, 1);
	}
}

TEST(a_refusal_by_linux_is_named)
{
	set_up_healthy_core();
	fake.ioctl_error = EINVAL;
	run_survey();
	assert_reading(1, FOUND_PDBAR, NOT_AVAILABLE, strerror(EINVAL));
	assert_int_equal(survey_count(&survey, NOT_AVAILABLE), 2 * STEPS);
}

TEST(a_core_that_we_cannot_run_on_is_not_touched)
{
	set_up_healthy_core();
	fake.out_of_reach = "offline";
	run_survey();
	assert_reading(1, COUNTING_HTM_MODE, NOT_AVAILABLE, "offline");
	assert_false(fake.reads || fake.is_counting || survey.failures);
}

TEST(what_linux_has_not_had_set_is_not_compared)
{
	set_up_healthy_core();
	survey.has_trace_pmu = false;
	fake.values[0][FOUND_TRACE_SETTING] = 0;
	run_survey();
	assert_reading(0, FOUND_TRACE_SETTING, NOT_COMPARED, "no trace_imc");
	assert_int_equal(survey_count(&survey, AS_EXPECTED), 2 * (STEPS - 1));

	set_up_healthy_core();
	survey.has_core_pmu = false;
	run_survey();
	assert_reading(0, FOUND_PDBAR, NOT_COMPARED, "no core_imc");
	assert_reading(0, COUNTING_HTM_MODE, NOT_AVAILABLE, "no core_imc");
	assert_false(survey_count(&survey, AS_EXPECTED) || fake.is_counting);
}

TEST(zeros_are_blamed_on_qemu_only_under_qemu_and_after_an_init)
{
	set_up_healthy_core();
	memset(fake.values, 0, sizeof(fake.values));
	run_survey();
	assert_false(survey_is_blank(&survey));
	survey.is_emulated = true;
	assert_true(survey_is_blank(&survey));
	survey.has_core_pmu = false;
	assert_false(survey_is_blank(&survey));
}
