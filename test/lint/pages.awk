# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Check Markdown pages: each starts with its title, and each link leads to a file that exists and,
# if it names one, to a heading there. The arguments are all the pages.

function complain(place, text)
{
	print place ": " text
	broken = 1
}

function anchor(heading)
{
	sub(/^#+ +/, "", heading)
	heading = tolower(heading)
	gsub(/[^a-z0-9 _-]/, "", heading)
	gsub(/ /, "-", heading)
	return heading
}

# The path of a link's file, from the top of the project.
function resolve(path,    folder)
{
	if (path == "")
		return FILENAME
	folder = FILENAME
	sub("[^/]*$", "", folder)
	path = folder path
	while (sub("[^/.][^/]*/[.][.]/", "", path))
		continue
	return path
}

function exists(path)
{
	gsub("'", "'\\''", path)
	return !system("test -e '" path "'")
}

FNR == 1 {
	in_code = 0
	if ($0 !~ /^# [^ ]/)
		complain(FILENAME ":1", "the page must start with its title")
}

/^ *```/ { in_code = !in_code }
in_code { next }
/^#+ / { headings[FILENAME "#" anchor($0)] = 1 }

{
	for (rest = $0; match(rest, /\]\([^)]*\)/); rest = substr(rest, RSTART + RLENGTH)) {
		link = substr(rest, RSTART + 2, RLENGTH - 3)
		if (link ~ /^[a-z]+:/)
			continue
		split(link, parts, "#")
		if (!exists(resolve(parts[1])))
			complain(FILENAME ":" FNR, "there is no file " parts[1])
		else if (parts[2] != "")
			wanted[resolve(parts[1]) "#" parts[2]] = FILENAME ":" FNR
	}
}

END {
	for (link in wanted)
		if (!(link in headings))
			complain(wanted[link], "there is no heading " link)
	exit broken
}
