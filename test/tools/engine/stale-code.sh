#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# stale-code.sh FLAG...: QEMU never runs an instruction that the guest has replaced.
. test/support/helpers.sh

capture "$telemark" --timeout 900 --file "$build/test/tools/engine/replacing" --cmd replacing "$@"
check 'every replaced instruction runs as it was written' has '^0 of [1-9][0-9]* replaced' "$work/out"
check 'the plugin finds that its repair works' lacks 'may run instructions' "$work/err"
finish
