// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The problems that imc status finds. */
#include <errno.h>
#include <sanitizer/lsan_interface.h>

#include "external/imc/linux/device-tree.h"
#include "external/imc/linux/sysfs.h"
#include "external/imc/status/status.h"
#include "lib/byte-order.h"
#include "machine.h"
#include "samples.h"

#define DRIVER "/sys/bus/platform/drivers/opal-imc-counters"

static struct pmu_status pmu;
static struct chip_status chip;
static struct imc_core_state core;
static struct status status;

/* A machine that lacks nothing. */
static void start(void)
{
	static const char *const folders[] = { "/sys/devices", "/proc/self", TREE_OPAL,
					       TREE_CATALOG,   PMU_FOLDER,   DRIVER };

	machine_reset();
	for_each_item(folder, folders)
		machine_put("x", "%s/file", *folder);
	pmu = (struct pmu_status){ .name = "core_imc", .registered = true };
	chip = (struct chip_status){ .id = 8, .has_nest = true, .microcode_now = "paused" };
	core = (struct imc_core_state){ .mode = IMC_MODE_STOPPED };
	status = (struct status){ .catalog_source = "flash",
				  .pmus = &pmu,
				  .pmu_count = 1,
				  .chips = &chip,
				  .chip_count = 1,
				  .cores = &core,
				  .core_count = 1 };
}

/* A status lasts as long as imc does, so nothing frees it. */
static void find_problems(void)
{
	__lsan_disable();
	status_find_problems(&status);
	__lsan_enable();
}

/* After @change to a machine that lacks nothing, there is just this problem. */
#define assert_problem(change, expected_cause, words)                        \
	do {                                                                 \
		start();                                                     \
		change;                                                      \
		find_problems();                                             \
		assert_int_equal(status.problem_count, 1);                   \
		assert_string_equal(status.problems->cause, expected_cause); \
		assert_contains(status.problems->reason, words);             \
		assert_true(*status.problems->advice);                       \
	} while (0)

TEST(a_whole_machine_has_no_problem)
{
	start();
	find_problems();
	assert_int_equal(status.problem_count, 0);
}

TEST(a_machine_with_no_imc_at_all_has_one_problem)
{
	assert_problem(machine_remove("/"), "not-mounted", "/sys");
	assert_problem(machine_remove(TREE), "no-imc", "OPAL");
	assert_problem(machine_put("x", TREE_IMC_OFF), "no-catalog", "NVRAM");
	assert_problem((machine_remove(TREE_CATALOG), status.catalog_source = NULL), "no-catalog",
		       "no IMC catalog");
}

static void add_node_without_ram(void)
{
	machine_put("0-3\n", "/sys/devices/system/node/node1/cpulist");
	machine_put("Node 1 MemTotal:   0 kB\n", "/sys/devices/system/node/node1/meminfo");
}

TEST(a_pmu_that_linux_has_not_registered_is_explained)
{
	assert_problem(pmu.registered = false, "not-registered", "did not register");
	assert_problem((pmu.registered = false, machine_remove(PMU_FOLDER)), "no-driver", "perf");
	assert_problem((pmu.registered = false, machine_remove(DRIVER)), "no-driver", "opal-imc");
	assert_problem((pmu.registered = false, status.in_kdump = true), "kdump", "kdump");
	assert_problem((pmu.registered = false, add_node_without_ram()), "chip-without-ram", "RAM");
	assert_string_equal(status.problems->units[0], "core_imc");
	assert_contains(status.problems->advice, "--mem");
	assert_problem((pmu.registered = false, add_node_without_ram(),
			machine_put("quiet mem=1G", "/proc/cmdline")),
		       "chip-without-ram", "RAM");
	assert_contains(status.problems->advice, "without mem=");
}

TEST(a_chip_with_no_memory_metrics_is_explained)
{
	assert_problem(chip.reason = "it is dead", "no-nest",
		       "chip 8 has no nest counters: it is dead");
	assert_problem(chip.has_nest = false, "no-nest", "no nest unit was published");
	assert_problem((chip.has_nest = false, status.catalog_source = NULL), "no-nest", "skiboot");
	assert_problem(chip.is_unmapped = true, "not-mapped", "chip 8");
	assert_problem(chip.microcode_now = "stalled", "microcode-stopped", "now stalled");
}

TEST(an_engine_that_cannot_count_or_be_seen_is_explained)
{
	assert_problem(core.mode = IMC_MODE_UNKNOWN, "unfinished-call", "not finished");
	assert_problem((core.mode = IMC_MODE_UNKNOWN, core.hardware_errors = to_be64(1)),
		       "hardware-error", "failed");
	assert_problem(status.cores_error = EACCES, "not-root", "root");
	assert_problem(status.cores_error = EFAULT, "not-mapped", "imc_state");
	assert_problem(status.cores_error = EPROTO, "no-engine-state", "layout");
	assert_problem(status.cores_error = ENOENT, "no-engine-state", "Linux does not show");
	assert_problem((status.cores_error = ENOENT, status.catalog_source = NULL),
		       "no-engine-state", "this firmware");
}

static void drop(const char *unit, const char *cause, const char *reason)
{
	machine_put(unit, TREE_REPORT "/dropped/%s/unit-name", unit);
	machine_put(cause, TREE_REPORT "/dropped/%s/cause", unit);
	machine_put(reason, TREE_REPORT "/dropped/%s/reason", unit);
}

TEST(units_that_were_dropped_for_one_reason_are_one_problem)
{
	assert_problem((drop("a@8", "faulty", "a@8 has no offset"),
			drop("b@8", "faulty", "b@8 has no offset"),
			drop("c@8", "base-twice", "it was corrected")),
		       "faulty", "the unit has no offset");
	assert_int_equal(status.problems->unit_count, 2);
	assert_string_equal(status.problems->units[1], "b@8");
	assert_problem((drop("a", "unavailable", "bit 1"), drop("b", "unavailable", "bit 2")),
		       "unavailable", "vector");
}

TEST(a_cause_from_a_later_firmware_keeps_its_reason)
{
	assert_problem(drop("a", "new-cause", "it is late"), "dropped", "it is late");
}

static void keep_claim_of_dead_events(void)
{
	machine_put("1", PMU_FOLDER "/thread_imc/type");
	machine_put("2", PMU_FOLDER "/trace_imc/type");
	machine_core(0, 0)->users = 1;
}

TEST(a_claim_on_the_cores_is_a_lock_out_only_if_no_engine_runs)
{
	assert_problem(keep_claim_of_dead_events(), "locked-out", "went offline");
	assert_contains(status.problems->advice, "cpuN/online");

	start();
	keep_claim_of_dead_events();
	core.mode = IMC_MODE_CORE;
	find_problems();
	assert_int_equal(status.problem_count, 0);
}

TEST(the_reason_for_a_built_in_catalog_reads_as_a_sentence)
{
	AUTO_FREE char *text = NULL;
	FILE *screen = stdout;
	size_t size;

	status = (struct status){ .catalog_source = "built-in",
				  .fallback_reason = "FFS: the flash is blank" };
	stdout = open_memstream(&text, &size);
	status_print_text(&status);
	fclose(stdout);
	stdout = screen;
	assert_contains(
		text, "built-in, because the flash has no usable one (FFS: the flash is blank)\n");
}
