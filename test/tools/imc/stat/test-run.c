// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Repeats of a real command, on a fake machine. */
#include <signal.h>
#include <unistd.h>

#include "external/imc/linux/privilege.h"
#include "external/imc/stat/run.h"
#include "rig.h"

static struct {
	struct source source, *machine;
	int samples;
} growing;

/* The first run has 512 instructions, the second twice that, and so on. */
static const struct sample *take_sample(struct source *source)
{
	AUTO_FREE char *next = format_text("%d", ++growing.samples + 1);

	(void)source;
	setenv("RUN", next, true);
	machine_count("core_imc", "CPM_NON_IDLE_INST", 0, 0, growing.samples);
	return growing.machine->sample(growing.machine);
}

#define SCRIPT(text) ((char *[]){ "sh", "-c", text, NULL })

/* The command finds its run's number in $RUN. @shown is NULL if there must be no report. */
static void assert_repeats(char **command, int status, int runs, const char *shown)
{
	struct run run = { .source = &growing.source,
			   .report.format = format_as_json,
			   .command = command,
			   .repeats = 3 };
	AUTO_FREE char *json = NULL;
	int given;

	machine_boot("power9");
	growing = (typeof(growing)){ .source.sample = take_sample, .machine = machine_source() };
	setenv("RUN", "1", true);
	json = PRINTED((run.report.out = out, given = run_command(&run)));
	assert_int_equal(given, status);
	assert_int_equal(growing.samples, runs);
	if (shown)
		assert_contains(json, shown);
	else
		assert_string_equal(json, "");
}

TEST(each_run_is_one_sample_of_the_mean)
{
	assert_repeats(SCRIPT("true"), 0, 3, "\"instructions\":{\"value\":1024,");
	assert_repeats(SCRIPT("true"), 0, 3, "\"spread\":512}");
}

TEST(a_run_that_fails_ends_the_repeats_and_stays_out_of_the_mean)
{
	assert_repeats(SCRIPT("test $RUN != 2 || exit 5"), 5, 2,
		       "\"instructions\":{\"value\":512,");
	assert_repeats(SCRIPT("exit 5"), 5, 1, NULL);
}

TEST(a_later_run_can_be_interrupted_even_if_it_then_succeeds)
{
	assert_repeats(SCRIPT("test $RUN = 3 || exit 0; trap 'exit 0' TERM; kill $PPID; "
			      "for i in $(seq 600); do sleep 0.1; done; exit 9"),
		       128 + SIGTERM, 3, "\"instructions\":{\"value\":768,");
}

TEST(an_ordinary_user_is_warned_that_the_command_cannot_fork)
{
	FILE *errors = stderr;
	uid_t user = geteuid();
	AUTO_FREE char *text = NULL;

	/* Root in a namespace may have no other user to become. */
	if (seteuid(user ?: 65534))
		skip();
	text = PRINTED((stderr = out, warn_of_lost_privilege(), stderr = errors));
	assert_int_equal(seteuid(user), 0);
	assert_contains(text, "if it needs them, run as root");
}

/* A shell would unblock it for itself. SIGTERM is the bit 0x4000. */
TEST(no_run_starts_with_the_signals_blocked_that_we_hold)
{
	char *command[] = { "grep", "-qE", "^SigBlk:.*[0-389ab]...$", "/proc/self/status", NULL };

	assert_repeats(command, 0, 3, "\"runs\":3");
}
