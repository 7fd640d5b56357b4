// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Writes /ibm,opal, which tells the OS how to call the firmware and what it offers. */
#include "os-tree.h"

#include "layout.h"
#include "log.h"
#include "opal.h"

/* How often Linux polls the firmware. Console input reaches Linux only through this poll. */
#define HEARTBEAT_MS 20

#define MESSAGE_SIZE	   72
#define ASYNC_TOKENS	   8
#define NUMA_LEVEL_OF_CHIP 4

/*
 * A crash kernel maps only its own region and the runtime size that we state.
 * Linux 6.12 rounds that sum down to 16 MiB, from the top, and would oops on
 * reading our log. The margin is ordinary RAM, though kexec reserves it.
 */
#define CRASH_KERNEL_MARGIN 0x1000000

static void write_console(struct tree_writer *out)
{
	tree_begin_node(out, "consoles");
	tree_put_cell_counts(out, 1, 0);
	tree_begin_node(out, "serial@0");
	tree_put_string(out, "compatible", "ibm,opal-console-raw");
	tree_put_string(out, "device_type", "serial");
	tree_put_u32(out, "reg", 0);
	tree_put_u32(out, "#write-buffer-size", CONSOLE_TRANSFER_LIMIT);
	tree_end_node(out);
	tree_end_node(out);
}

static void write_clock(struct tree_writer *out)
{
	tree_begin_node(out, "rtc");
	tree_put_string(out, "compatible", "ibm,opal-rtc");
	tree_end_node(out);
}

static void write_firmware(struct tree_writer *out)
{
	tree_begin_node(out, "firmware");
	tree_put_string(out, "compatible", "ibm,opal-firmware");
	tree_put_string(out, "version", "telemark-" TELEMARK_VERSION);
	tree_begin_node(out, "exports");
	imc_publish_exports(out);
	tree_end_node(out);
	tree_end_node(out);
}

void os_tree_write_opal(struct tree_writer *out, const struct os_tree_facts *facts)
{
	tree_begin_node(out, "ibm,opal");
	tree_put_string(out, "compatible", "ibm,opal-v3");
	tree_put_cell_counts(out, 0, 0);
	tree_put_u64(out, "opal-base-address", FIRMWARE_BASE);
	tree_put_u64(out, "opal-entry-address", facts->opal_entry);
	tree_put_u64(out, "opal-runtime-size", facts->opal_size + CRASH_KERNEL_MARGIN);
	tree_put_u64(out, "ibm,opal-memcons", log_descriptor());
	tree_put_u32(out, "ibm,heartbeat-ms", HEARTBEAT_MS);
	tree_put_u32(out, "ibm,associativity-reference-points", NUMA_LEVEL_OF_CHIP);

	/* We have no messages or sensors, but Linux complains without these. */
	tree_put_u32(out, "opal-msg-size", MESSAGE_SIZE);
	tree_put_u32(out, "opal-msg-async-num", ASYNC_TOKENS);
	tree_begin_node(out, "sensors");
	tree_end_node(out);

	write_console(out);
	write_clock(out);
	os_tree_write_idle_states(out);
	write_firmware(out);
	imc_publish_report(facts->catalog, out);
	tree_end_node(out);
}
