# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # run defines bench
#
# A scrape of a made-up node, beside its budget.

scrape() {
	"$bench/scrape-a-node" | record "$1"
}

interleave scrape imc
echo 'cpu 20' | record budget

table 'A scrape of 44 cores, beside its budget' imc budget
row 'milliseconds of CPU time' cpu 1
