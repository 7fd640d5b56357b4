# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Reads the exceptions, then the counts of each line. Prints gaps and a table.

function source_line(file, number,    text, n) {
	if (!((file, 1) in lines))
		while ((getline text <file) > 0) {
			sub(/^[ \t]+/, "", text)
			lines[file, ++n] = text
		}
	return lines[file, number]
}

function complain(text) {
	print text
	failed = 1
}

function count(name) {
	line_total[name]++
	line_hits[name] += $3 > 0
	branch_total[name] += $4
	branch_hits[name] += $4 - $5
}

function row(name) {
	printf "%-24s %5d of %4d %5d of %4d\n", name, line_hits[name],
		line_total[name], branch_hits[name], branch_total[name]
}

FILENAME != "-" {
	if (/^\t/)
		explained[exception] = 1
	else if (/^[^#]/)
		listed[exception = $0] = 1
	next
}

{
	count($1)
	count("total")
	if ($3 && !$5)
		next
	gap = $1 ": " ($3 ? $5 " of " $4 " branches" : "line") ": " source_line($1, $2)
	if (gap in explained)
		used[gap] = ++excepted
	else
		complain("not covered, at line " $2 ": " gap)
}

END {
	for (exception in listed)
		if (!(exception in used))
			complain("an exception with no gap or no reason: " exception)
	printf "%-24s %13s %13s\n", "", "lines", "branches"
	for (i = 1; i <= split(sources, names); i++) {
		if (!line_total[names[i]])
			complain("no counts for " names[i])
		row(names[i])
	}
	row("total")
	print "exceptions: " excepted + 0
	exit failed
}
