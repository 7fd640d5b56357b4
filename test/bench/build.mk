# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Benchmarks. A section adds what it needs built to BENCH_NEEDS.

BENCH_NEEDS += $(RUN_NEEDS)

.SECONDEXPANSION:
.PHONY: bench
bench: $$(BENCH_NEEDS) ## Measure speed beside peers; ONLY=NAME picks sections, ROUNDS=N repeats
	BUILD=$(BUILD) test/bench/run $(ONLY)
