# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Save each sh or diff block of a page as the file LINE in the folder "into", and print
# "LINE KIND MARK" for it. A text block that comes next in its section is saved as LINE.shown.

/^ *```/ && in_block {
	in_block = 0
	next
}

/^ *```/ {
	in_block = 1
	sub(/^ *```/, "")
	file = $1 == "text" && example ? into "/" example ".shown" : ""
	example = $1 == "sh" || $1 == "diff" ? FNR : 0
	if (example) {
		file = into "/" example
		print example, $0
	}
	next
}

in_block && file { print >file }
!in_block && /^#/ { example = 0 }
