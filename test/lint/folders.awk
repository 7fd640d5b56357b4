# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A folder stays small enough to take in at a glance. The input is one path on each line.

BEGIN {
	most = 22
}

{
	sub("/[^/]*$", "")
	files[$0]++
}

END {
	for (folder in files) {
		if (files[folder] > most) {
			print folder ": has " files[folder] " files, more than " most "; split it by subject"
			broken = 1
		}
	}
	exit broken
}
