# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# No test is forgotten. The arguments are the files under test/, and the environment has
#   LISTED    the tests of every list, each with its arguments and without the build folder
#   PREFIXES  the PREFIX of each TEST_NEEDS.PREFIX

function complain(text)
{
	print text "; see test/build.mk"
	broken = 1
}

function starts_a_test(prefix,    i)
{
	for (i in tests)
		if (index(tests[i], prefix) == 1)
			return 1
	return 0
}

BEGIN {
	split(ENVIRON["LISTED"], tests, " ")
	for (i in tests) {
		split(tests[i], words, ",")
		listed[words[1]] = 1
	}
	split(ENVIRON["PREFIXES"], prefixes, " ")
	for (i in prefixes)
		if (!starts_a_test(prefixes[i]))
			complain("TEST_NEEDS." prefixes[i] " fits no test")
}

# A script without "#!" is for others to source, and one in guest/ is run by a test.
FNR == 1 {
	program = FILENAME
	is_test = sub(/[.]c$/, "", program) ? program ~ /\/test-[^\/]*$/ : program ~ /[.]sh$/ && /^#!/
	if (is_test && program !~ /\/guest\// && !(program in listed))
		complain(FILENAME ": no list names this test")
	nextfile
}

END {
	exit broken
}
