# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Find out which engines run as one kernel hands over to the next. The input is
# QEMU's standard error, where the engine model's log and the trace of the
# UART's writes stand in the order in which they happened.
#
# REINIT_CPUS is a kernel's first call, so it comes before the kernel's banner,
# and Linux's own STOPs and INITs come long after. It prints a line for each:
#   left N        the guest said that it leaves the counters running, and N are
#   banner        a kernel has begun
#   posting NAME  this engine ran at a banner, or started after one without INIT

function console_line(line,    engine, count) {
	if (line ~ /soak: leaving the counters running/) {
		for (engine in running)
			count += running[engine]
		print "left", count + 0
	} else if (line ~ /Linux version/) {
		print "banner"
		kernels++
		for (engine in running)
			if (running[engine])
				print "posting", engine, "as kernel", kernels, "began"
	}
}

BEGIN {
	for (code = 32; code < 127; code++)
		character[sprintf("0x%02x", code)] = sprintf("%c", code)
}

/serial_write write addr 0x00 / {
	text = text character[$NF]
	if ($NF == "0x0a") {
		console_line(text)
		text = ""
	}
}

$1 == "imc-engine:" {
	engine = $0
	sub(/^imc-engine: /, "", engine)
	sub(/:.*/, "", engine)
}

/: PDBAR page / { aimed_by[engine] = kernels }
/: HTM mode stopped|: command pause/ { running[engine] = 0 }
/: HTM mode running|: command resume/ { running[engine] = 1 }
/: HTM mode running/ && aimed_by[engine] != kernels {
	print "posting", engine, "before the INIT of kernel", kernels
}
