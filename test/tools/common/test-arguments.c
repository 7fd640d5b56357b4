// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Parsing a command's arguments, and the messages and exit statuses that can follow. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "external/common/arguments.h"
#include "external/common/message.h"
#include "unit.h"

/* cmocka has a macro of this name. */
#undef fail

static const struct argp_option options[] = {
	{ "output", 'o', "FILE", 0, "Write FILE", 0 },
	{ "offset", FIRST_LONG_KEY, "N", 0, "Skip N bytes", 0 },
	{ 0 },
};

static void take(const struct argp_option *option, const char *value, void *context)
{
	(void)context;
	if (!strcmp(value, "bad"))
		fail("cannot use\n%s", value);
	print_line("%s=%s", option->name, value);
}

/* Runs "tool copy @words" in a child process. What it prints must start with @expected. */
static void expect(bool stops_at_operand, const char *words, int status, const char *expected)
{
	struct syntax syntax = { "copy", "FILE...", "Copy.", { options }, stops_at_operand, take };
	char printed[256] = "";
	FILE *out = tmpfile();
	int ending;

	fflush(NULL);
	if (!fork()) {
		char line[64], *argv[8] = { "copy" };
		int argc = 1;

		dup2(fileno(out), STDOUT_FILENO);
		dup2(fileno(out), STDERR_FILENO);
		snprintf(line, sizeof(line), "%s", words);
		for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
			argv[argc++] = word;
		for (char **word = arguments_parse(&syntax, argc, argv, NULL).words; *word; word++)
			print_line("<%s>", *word);
		print_line("end");
		exit(EXIT_SUCCESS);
	}
	wait(&ending);
	assert_true(pread(fileno(out), printed, strlen(expected), 0) >= 0);
	fclose(out);
	assert_string_equal(printed, expected);
	assert_int_equal(ending, W_EXITCODE(status, 0));
}

TEST(options_and_operands_may_come_in_any_order)
{
	expect(false, "a -ox b --off=1", 0, "output=x\noffset=1\n<a>\n<b>\nend\n");
	expect(false, "-- -o", 0, "<-o>\nend\n");
}

TEST(a_command_to_run_keeps_its_own_options)
{
	expect(true, "-o x ls -o --help", 0, "output=x\n<ls>\n<-o>\n<--help>\nend\n");
	expect(true, "-- ls -- a", 0, "<ls>\n<-->\n<a>\nend\n");
	expect(true, "-o x --", 0, "output=x\nend\n");
}

TEST(a_command_has_its_own_help)
{
	expect(false, "--help", 0, "Usage: tool copy [OPTION...] FILE...\nCopy.\n");
}

TEST(a_wrong_option_is_named_as_plain_text_with_the_cause)
{
	expect(false, "a --\033x b", 2, "tool: copy has no option '--\\x1bx'");
	expect(false, "a -xy", 2, "tool: copy has no option '-xy'");
	expect(false, "a -o", 2, "tool: -o needs a value");
	expect(false, "--offs", 2, "tool: --offs needs a value");
	expect(false, "--o 1", 2, "tool: '--o' could mean more than one option");
}

TEST(no_value_is_dropped_in_silence)
{
	expect(false, "--help=0", 2, "tool: --help takes no value");
	expect(false, "-o a --output=b", 2, "tool: --output can be given only once");
	expect(false, "-o a -o a", 0, "output=a\noutput=a\nend\n");
}

TEST(a_failure_is_one_line_and_exits_with_the_programs_own_status)
{
	expect(false, "-o bad", 7, "tool: cannot use\\x0abad\n");
}
