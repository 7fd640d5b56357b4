# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # run defines bench
#
# One collector of many made-up nodes, beside its budget and beside one of fewer nodes.

collect() {
	case $1 in
	no-key) "$bench/collect-from-nodes" 256 --no-key ;;
	*) "$bench/collect-from-nodes" "$1" ;;
	esac | record "$1"
}

interleave collect 25 100 256 no-key
printf 'cpu 25\nmemory 100\n' | record budget

table 'imc metrics on 256 nodes with a key, once a second, beside its budget' 256 budget
row 'percent of a core' cpu 1
row 'MiB of memory' memory 1

table 'the same with --no-key' no-key budget
row 'percent of a core' cpu 1
row 'MiB of memory' memory 1

for nodes in 100 256; do
	table "imc metrics on $nodes nodes beside 25" $nodes 25
	row 'microseconds for each node' each 1.25
done
