# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # run defines bench
#
# One collector of many made-up nodes, beside its budget and beside one of fewer nodes.

collect() {
	"$bench/collect-from-nodes" "$1" | record "$1"
}

interleave collect 25 100 256
printf 'cpu 25\nmemory 100\n' | record budget

table 'imc metrics on 256 nodes, once a second, beside its budget' 256 budget
row 'percent of a core' cpu 1
row 'MiB of memory' memory 1

for nodes in 100 256; do
	table "imc metrics on $nodes nodes beside 25" $nodes 25
	row 'microseconds for each node' each 1.25
done
