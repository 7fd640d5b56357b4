#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck disable=SC2016 # the $names in quotes are jq's
#
# Three monitors lend the cores, and take them back: lending.sh [FLAG...]
set -u
# shellcheck source=test/tools/imc/records.sh
. test/tools/imc/records.sh

succeeded() {
	says "$1.status" '^0$' || show "$1"
}

# has_only_the_nest RECORD REASON: in some sample.
has_only_the_nest() {
	json_holds "$1" "\$all | any(.chips[0].memory_read_bytes.value != null and
		(.cores | length == 2 and all(.instructions.not_available // \"\" | contains(\"$2\"))))"
}

boot 'share-cores monitors loans stopped impostor stranger paranoid hotplug lock_out' --chips 1 \
	--file test/tools/imc/sharing/share-cores --file "$build/test/tools/imc/sharing/as-nobody" "$@"

check 'record borrows from them, although one is in a sandbox and samples once a day' succeeded profile
check 'a monitor goes on with the nest, and says that the cores are lent' has_only_the_nest watched lent
check 'a collector is told the same' has_only_the_nest collected lent
check 'so is a single count' has_only_the_nest one-off lent
check 'all take the cores back' succeeded back
check "a user with CAP_PERFMON borrows from root's monitors" succeeded capable
check 'verify borrows too' succeeded verify
check 'they take the cores back from a borrower that is killed' succeeded back-after-kill
check 'a monitor that is stopped is named' was_refused stopped 1 "id $(<"$records/daily.pid") .* is stopped"
check 'the failed loan costs no monitor its cores' succeeded back-after-stop
check "an ordinary user's claims do not take the cores" json_holds beside-impostor \
	'.cores | length == 2 and all(.instructions.value > 0)'
check 'nor do they hide a real claim' succeeded loan-beside-impostor
check 'nor keep the monitors from taking the cores back' succeeded back-beside-impostor
check "perf's core event is named as the obstacle" was_refused beside-core 1 'perf, is using core_imc'
check "beside perf's thread event, a monitor counts the nest" has_only_the_nest late 'thread_imc or trace_imc'
check 'and later the cores' json_holds late '$all | any(.cores | all(.instructions.value > 0))'
check "Debian's setting is named to a user with CAP_PERFMON" was_refused paranoid 1 'perf_event_paranoid=2'
check 'hotplug during a loan locks nothing out' succeeded after-lent-hotplug
check "nor does a core's only thread that goes offline under a monitor" succeeded after-hotplug
check 'under an unguarded perf it does, and the refusal gives the fix' \
	was_refused locked-out 1 'went offline.*cpuN/online'
check 'status names the lock-out' says diagnosis '^  locked-out: '
check 'the fix works' succeeded repaired
check 'no monitor complains' same "$(grep -hvE '^imc: listening on' "$records"/ended.*)" ''
check 'imc serve says where it listens, and for whom' \
	has "^imc: listening on UDP port 4793 of 127.0.0.1, for anybody, with no key" <(cat "$records"/ended.*)
check 'no monitor gives a core a 0' same \
	"$(jq '.cores[].instructions | select(.value == 0)' "$records"/{watched,late})" ''
finish
