# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Judge one test's log, given its exit status and time limit. The first line
# printed is "PASSED FAILED SKIPPED"; the rest is for people.

function fail(why)
{
	failed++
	details = details why "\n"
}

function skip_is_expected(text,    file, pattern, found)
{
	file = ENVIRON["TEST_SKIPS"]
	if (file == "")
		return 1
	while ((getline pattern <file) > 0)
		if (pattern !~ /^(#|$)/ && text ~ pattern)
			found = 1
	close(file)
	return found
}

/^(not )?ok( |$)/ {
	results++
	# cmocka's skips say "not ok", and have their reason on an earlier line.
	if (toupper($0) ~ /[^\\]# *SKIP/) {
		if (skip_is_expected(($1 == "not" ? context : "") $0)) {
			skipped++
			details = details $0 "\n"
		} else {
			fail($0 "\n" ENVIRON["TEST_SKIPS"] " does not allow that skip")
		}
	} else if ($1 == "ok") {
		passed++
	}
	# Comments come before a shell test's result, and after cmocka's.
	after_failure = $1 == "not" && toupper($0) !~ /[^\\]# *SKIP/
	if (after_failure)
		fail(context $0)
	context = ""
	lines = 0
	next
}

# cmocka prints a plan for each group.
/^1\.\.[0-9]+/ {
	planned += substr($1, 4)
	plans++
	next
}

/^Bail out!/ {
	fail($0)
	next
}

# The last lines before a failure are the ones that name its cause.
{
	if (!after_failure)
		context = context $0 "\n"
	else if (lines < 40)
		details = details $0 "\n"
	if (++lines > 40)
		context = substr(context, index(context, "\n") + 1)
}

END {
	if (timed_out)
		fail(context "timed out after " limit " s")
	else if (status > 128)
		fail(context "ended by signal " status - 128)
	else if (status && !failed)
		fail(context "exited with status " status)
	else if (!plans)
		fail(context "printed no plan")
	else if (planned != results)
		fail(context "planned " planned " results, but printed " results + 0)
	else if (!results)
		fail(context "checked nothing")
	printf "%d %d %d\n%s", passed, failed, skipped, details
}
