#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Start the concurrency test. GCC 12's ThreadSanitizer dies before main() if the
# kernel maps things outside the ranges that it expects, as wide ASLR does.
set -u

program=${BUILD:-build}/test/unit/proof/concurrency
export TSAN_OPTIONS=halt_on_error=1

if setarch -R true 2>/dev/null; then
	exec setarch -R "$program"
fi

# A container may forbid turning ASLR off. About one layout in ten still suits.
for _ in {1..300}; do
	output=$("$program" 2>&1)
	status=$?
	[[ -z $output || $output == 'FATAL: ThreadSanitizer'* ||
		$output == 'ThreadSanitizer:DEADLYSIGNAL'* ]] || break
done
echo "$output"
exit "$status"
