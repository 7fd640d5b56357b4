# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
#
# Modules for the default kernel, built as the guide says.
. test/support/helpers.sh

telemark=$(realpath "$telemark")
headers=$("$telemark" --headers) || bail_out "cannot fetch the kernel's headers"
# Those of our own make are not for the kernel's.
unset MAKEFLAGS MFLAGS MAKELEVEL

# write_module FOLDER NAME BODY_OF_INIT [DECLARATIONS]
write_module() {
	mkdir -p "$1"
	grep -qsw "$2.o" "$1/Kbuild" || echo "obj-m += $2.o" >>"$1/Kbuild"
	cat >"$1/$2.c" <<-EOF
		#include <linux/module.h>
		${4:-}
		static int __init start(void)
		{
			$3;
			return 0;
		}
		module_init(start);
		MODULE_LICENSE("GPL");
		MODULE_DESCRIPTION("A test");
	EOF
}

build_modules() {
	make -C "$headers" M="$1" >"$work/make.log" 2>&1 && return
	note <"$work/make.log"
	bail_out 'cannot build the modules'
}
