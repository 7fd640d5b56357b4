// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The main() of every unit test program. */
#include "unit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct reason unit_why;

static struct CMUnitTest tests[128];
static size_t test_count;

void unit_add(struct CMUnitTest test)
{
	if (test_count == ARRAY_SIZE(tests))
		abort();
	tests[test_count++] = test;
}

void unit_check_refusal(bool accepted, const char *words, const char *file, int line)
{
	if (accepted || !strstr(unit_why.text, words))
		_assert_string_equal(accepted ? "(accepted)" : unit_why.text, words, file, line);
}

int main(void)
{
	cmocka_set_message_output(CM_OUTPUT_TAP);
	return _cmocka_run_group_tests(program_invocation_short_name, tests, test_count, NULL,
				       NULL) != 0;
}
