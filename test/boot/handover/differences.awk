# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Compares two outputs of probe.c, Telemark's and then skiboot's. Prints each
# difference as "SUBJECT NAME OURS THEIRS", with "-" for what one of them lacks.
# Where threads disagree, their values are separated by commas. A node that only
# one tree has makes one line, whatever it holds.

BEGIN {
	# Other special-purpose registers keep the probe's names, such as spr186.
	n = split("1 xer 8 lr 9 ctr 17 dscr 22 dec 26 srr0 27 srr1 28 cfar 29 amr 61 iamr " \
		"153 fscr 190 hfscr 268 tb 269 tbu 272 sprg0 273 sprg1 276 sprc 304 hsprg0 " \
		"305 hsprg1 308 spurr 309 purr 310 hdec 314 hsrr0 315 hsrr1 317 tfmr 318 lpcr " \
		"336 hmer 337 hmeer 338 pcr 349 amor 849 vtb 855 psscr 896 ppr 921 tscr " \
		"1008 hid0", words)
	for (i = 1; i < n; i += 2)
		spr_name["spr" words[i]] = words[i + 1]
}

FNR == 1 { side++ }

$1 == "fact" && !seen[side, $0]++ {
	key = $2 " " ($3 in spr_name ? spr_name[$3] : $3)
	keys[key]
	count[side, key]++
	values[side, key] = values[side, key] (count[side, key] > 1 ? "," : "") $4
	if (side == 2 && (1, $0) in seen)
		shared[key]++
}

function in_both_trees(path) {
	return count[1, path " (node)"] && count[2, path " (node)"]
}

function is_inside_a_lone_node(path, name) {
	if (path !~ /^\/./)
		return 0
	if (name == "(node)")
		sub(/\/[^\/]*$/, "", path)
	return path != "" && !in_both_trees(path)
}

END {
	for (key in keys) {
		split(key, part, " ")
		if (count[1, key] == shared[key] && count[2, key] == shared[key])
			continue
		if (!is_inside_a_lone_node(part[1], part[2]))
			print key, count[1, key] ? values[1, key] : "-",
				count[2, key] ? values[2, key] : "-"
	}
}
