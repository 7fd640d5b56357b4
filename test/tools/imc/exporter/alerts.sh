#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The alert rules that we ship, on made-up series.
set -u
. test/tools/imc/records.sh

promtool() {
	"$prometheus/promtool" "$@" >&2
}

fetch_prometheus
check 'the rules are valid' promtool check rules --lint-fatal external/imc/exporter/imc-alerts.yml
check 'each alert fires for its fault, and for nothing harmless' \
	promtool test rules test/tools/imc/exporter/alert-cases.yml
finish
