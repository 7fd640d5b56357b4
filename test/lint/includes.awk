# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The include rules of doc/work-on-telemark.md. The input is one source's dependencies, as
# "cc -MM" prints them. The first rule whose pattern fits the source says what it may include.

function rule(sources, headers)
{
	if (!allowed && source ~ "^(" sources ")")
		allowed = "^(" headers ")"
}

# main -> run -> qemu -> initramfs -> options -> host, and the wire needs none of them. Only the
# files that wire the parts together see all the options.
function launcher_rules(tool,    top, low)
{
	top = "external/launcher/"
	low = tool "|" top "(host/|binaries/|options/(machine|parts|ports)[.]h)"
	rule(top "host/", tool "|" top "host/")
	rule(top "binaries/", tool "|" top "(binaries|host)/")
	rule(top "wire/", "external/guest/wire[.]h|" top "wire/")
	rule(top "options/", low "|" top "options/")
	rule(top "initramfs/", low "|" top "initramfs/")
	rule(top "qemu/command[.]c", low "|" top "(qemu|initramfs|options)/")
	rule(top "qemu/modelled[.]c", low "|" top "qemu/|external/engine/modelled[.]h")
	rule(top "qemu/", low "|" top "(qemu|initramfs|wire)/")
	rule(top "run/session[.]c|" top "ending/", low "|" top "[a-z]+/")
	rule(top "run/", low "|" top "(run|qemu|initramfs|wire)/")
	rule(top "resume/", low "|" top "(resume|run|qemu|initramfs|wire)/")
	rule(top "junit/", low "|" top "(junit/|run/signals[.]h)")
	# A new folder needs a rule of its own.
	rule(top "[^/]*/", "$")
}

# commands -> top, exporter, status, record, registers, verify, remote, report -> engines -> linux -> sample
function imc_rules(base,    rooms, i)
{
	rule("external/imc/sample/", base "sample/")
	rule("external/imc/linux/", base "(linux|sample)/")
	rule("external/imc/exporter/", base "(exporter|report|linux|sample)/")
	rule("external/imc/top/", base "(top|report|engines|linux|sample)/")
	rule("external/imc/stat/", base "((stat|regions|follow|report|engines|linux|sample)/|imc-region[.]h)")
	rule("external/imc/regions/", base "((regions|engines|linux|sample)/|imc-region[.]h)")
	rule("external/imc/follow/", base "follow/")
	rule("external/imc/record/", base "(record|follow|engines|linux|sample)/")
	split("status registers verify remote report engines", rooms)
	for (i in rooms)
		rule("external/imc/" rooms[i] "/", base "(" rooms[i] "|engines|linux|sample)/")
	rule("external/imc/(commands/|[^/]*$)", base)
	rule("external/imc/", "$")
}

function choose_rule(    layouts, tool, program)
{
	layouts = "include/imc-(state|nest-area)[.]h"
	tool = layouts "|include/(lib/|layout[.]h|opal-api[.]h)|external/(common/|guest/(wire|cpio)[.]h)" \
		"|hw/imc/(telemark-imc|catalog/catalog)[.]h|external/rdma/(imc-rdma[.]h|support/)" \
		"|external/opal-trace/(opal-trace|event)[.]h"
	program = source
	sub("^external/", "", program)
	sub("/.*", "", program)

	rule("hw/imc/", "hw/imc/|" layouts \
		"|include/lib/(bits|byte-order|compiler|lock-word|reason|tree)[.]h")
	rule("core/lib/|core/libc/|libfdt/", "include/lib/")
	rule("hw/imc[.]c", "include/|hw/imc/telemark-imc[.]h")
	rule("core/|hw/", "include/|core/")
	rule("external/engine/", "external/engine/")
	rule("external/opal-trace/", "external/opal-trace/|external/engine/qemu/(api|compat|guest)[.]h")
	launcher_rules(tool)
	imc_rules(tool "|hw/imc/(describe|generation|registers)[.]h|external/imc/")
	rule("external/guest/perf/", tool "|external/guest/perf/|external/imc/(engines|linux|sample)/")
	rule("external/skiboot/", "external/skiboot/|hw/imc/telemark-imc[.]h")
	rule("external/", tool "|external/" program "/")
	choose_test_rule(tool)
}

# A test sees what it tests and the rigs, but no other test's folder.
function choose_test_rule(tool,    firmware, program, own)
{
	firmware = "include/|core/|hw/|test/support/"
	program = source
	sub("^test/tools/", "", program)
	sub("/.*", "", program)
	own = "external/" program "/|test/tools/(common|" program ")/|test/support/unit[.]h|include/lib/"

	rule("test/support/", firmware)
	rule("test/unit/proof/", firmware "|test/unit/proof/")
	rule("test/unit/core/test-flash[.]c", firmware "|external/imc-catalog/")
	rule("test/unit/", firmware)
	rule("test/boot/", "include/|test/boot/")
	rule("test/tools/engine/", own)
	rule("test/tools/imc/", own "|" tool "|hw/imc/(describe|generation|registers)[.]h")
	rule("test/tools/", own "|" tool)
	rule("test/bench/", tool "|external/engine/qemu/|test/(bench|support)/")
	rule("test/fuzz/", firmware "|external/|test/fuzz/|test/tools/rdma/(unit|dtls)/")
}

# The shortest name of a path: "a/b/../c" is "a/c".
function plain(path)
{
	sub("^([.]/)+", "", path)
	while (sub("[^/.][^/]*/[.][.]/", "", path))
		continue
	return path
}

{
	for (i = 1; i <= NF; i++) {
		if ($i == "\\" || $i ~ /:$/ || $i ~ /^\//)
			continue
		if (!source) {
			source = $i
			choose_rule()
		} else if (plain($i) !~ allowed) {
			print source ": may not include " plain($i) "; see doc/work-on-telemark.md"
			broken = 1
		}
	}
}

END {
	if (!allowed)
		print "no include rule fits '" source "'"
	exit broken || !allowed
}
