// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * A QEMU plugin that measures any OPAL firmware from outside: its boot, and the
 * core IMC calls. It writes lines of "METRIC VALUE" to report=FILE, and the
 * payload's device tree to tree=FILE. With until=payload, it ends QEMU there.
 */
#include <inttypes.h>
#include <libfdt.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "compat.h"
#include "guest.h"
#include "layout.h"
#include "opal-api.h"

#define LINEAR_MAP 0xc000000000000000ul

#define HRFID	     0x4c000224
#define STBCIX	     0x7c0007aa
#define INDEXED_MASK 0xfc0007fe

/* The eight cache-inhibited loads and stores. */
#define DEVICE_ACCESS	   0x7c00062a
#define DEVICE_ACCESS_MASK 0xfc00063e

const char plugin_name[] = "meter";
const char plugin_advice[] = "use QEMU 10.0 (telemark --qemu 10.0)";

struct thread {
	uint64_t instructions; /* outside the OS's code */
	uint64_t token; /* of the call being measured, or 0 */
	uint64_t instructions_at_call;
	double called_at;
};

static const char *const call_names[] = {
	[OPAL_IMC_COUNTERS_INIT] = "init",
	[OPAL_IMC_COUNTERS_START] = "start",
	[OPAL_IMC_COUNTERS_STOP] = "stop",
};

static struct qemu_scoreboard *threads;
static int thread_count;
static FILE *report;
static char *tree_path;
static bool until_payload;

static double reset_at;
static atomic_int console_thread = -1;
static atomic_bool in_payload;
static uint64_t opal_base;

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static struct thread *thread_of(unsigned int vcpu)
{
	return qemu_plugin_scoreboard_find(threads, vcpu);
}

static void save_tree(uint64_t address)
{
	g_autoptr(GByteArray) tree = g_byte_array_new();

	if (!qemu_plugin_read_memory_vaddr(address, tree, sizeof(struct fdt_header)) ||
	    fdt_check_header(tree->data) ||
	    !qemu_plugin_read_memory_vaddr(address, tree, fdt_totalsize(tree->data)))
		g_error("the payload received no device tree");
	if (!g_file_set_contents(tree_path, (char *)tree->data, tree->len, NULL))
		g_error("cannot write %s", tree_path);
}

/* One thread may do the boot's work while another enters the payload, so both are counted. */
static void on_payload(unsigned int vcpu, void *unused G_GNUC_UNUSED)
{
	uint64_t boot = 0, all = 0;
	double elapsed;

	if (in_payload || atomic_exchange(&in_payload, true))
		return;
	elapsed = seconds() - reset_at;
	if (console_thread < 0)
		g_error("no thread wrote to a device before the payload");
	for (int i = 0; i < thread_count; i++) {
		uint64_t instructions = thread_of(i)->instructions;

		all += instructions;
		if (i == (int)vcpu || i == console_thread)
			boot += instructions;
	}
	fprintf(report, "boot-million %f\nall-million %f\nboot-ms %f\n", (double)boot / 1e6,
		(double)all / 1e6, elapsed * 1e3);
	opal_base = guest_read(8);
	if (tree_path)
		save_tree(guest_read(3));
	if (until_payload)
		_exit(0);
}

static void on_device_byte(unsigned int vcpu, void *unused G_GNUC_UNUSED)
{
	int none = -1;

	if (console_thread == none)
		atomic_compare_exchange_strong(&console_thread, &none, vcpu);
}

/* Linux enters OPAL with hrfid. It also returns from interrupts that way, but with its own r2. */
static void on_hrfid(unsigned int vcpu, void *unused G_GNUC_UNUSED)
{
	struct thread *thread = thread_of(vcpu);
	uint64_t token = guest_read(0);

	if (token >= G_N_ELEMENTS(call_names) || !call_names[token] || guest_read(2) != opal_base ||
	    guest_read(3) != OPAL_IMC_COUNTERS_CORE)
		return;
	thread->token = token;
	thread->instructions_at_call = thread->instructions;
	thread->called_at = seconds();
}

static void on_return(unsigned int vcpu, void *unused G_GNUC_UNUSED)
{
	double now = seconds();
	struct thread *thread = thread_of(vcpu);
	const char *name = call_names[thread->token];

	if (guest_read(3) != OPAL_SUCCESS)
		g_error("a core %s call failed", name);
	fprintf(report, "%s-instructions %" PRIu64 "\n%s-us %f\n", name,
		thread->instructions - thread->instructions_at_call, name,
		(now - thread->called_at) * 1e6);
	thread->token = 0;
}

static void watch(struct qemu_block *block, uint32_t mask, uint32_t opcode,
		  qemu_execute_callback *call, enum qemu_register_use use)
{
	uint64_t msr = guest_read(GUEST_MSR);

	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_instruction *at = qemu_plugin_tb_get_insn(block, i);

		if ((guest_opcode(at, msr) & mask) == opcode)
			qemu_plugin_register_vcpu_insn_exec_cb(at, call, use, NULL);
	}
}

/* QEMU abandons a block at a device access and runs the rest anew, so count up to each one. */
static void count_instructions(struct qemu_block *block)
{
	struct qemu_word instructions = { threads, offsetof(struct thread, instructions) };
	size_t count = qemu_plugin_tb_n_insns(block), first = 0;
	uint64_t msr = guest_read(GUEST_MSR);

	for (size_t i = 0; i < count; i++) {
		uint32_t opcode = guest_opcode(qemu_plugin_tb_get_insn(block, i), msr);

		if ((opcode & DEVICE_ACCESS_MASK) != DEVICE_ACCESS && i + 1 < count)
			continue;
		qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(
			qemu_plugin_tb_get_insn(block, first), QEMU_ADD, instructions,
			i + 1 - first);
		first = i + 1;
	}
}

static void on_translate(struct qemu_block *block)
{
	struct qemu_word token = { threads, offsetof(struct thread, token) };
	uint64_t address = qemu_plugin_tb_vaddr(block);
	static gsize running;

	if (g_once_init_enter(&running)) {
		reset_at = seconds();
		g_once_init_leave(&running, 1);
	}

	if (address - PAYLOAD_BASE >= PAYLOAD_MAX_SIZE && address < LINEAR_MAP) {
		count_instructions(block);
		if (console_thread < 0)
			watch(block, INDEXED_MASK, STBCIX, on_device_byte, QEMU_NO_REGISTERS);
		return;
	}
	if (!in_payload)
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_payload, QEMU_READS_REGISTERS, NULL);
	qemu_plugin_register_vcpu_tb_exec_cond_cb(block, on_return, QEMU_READS_REGISTERS,
						  QEMU_AT_LEAST, token, 1, NULL);
	watch(block, UINT32_MAX, HRFID, on_hrfid, QEMU_READS_REGISTERS);
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv)
{
	if (!compat_init(plugin, info))
		return 1;
	for (int i = 0; i < argc; i++) {
		if (g_str_has_prefix(argv[i], "report=") && !report) {
			report = fopen(strchr(argv[i], '=') + 1, "w");
		} else if (g_str_has_prefix(argv[i], "tree=") && !tree_path) {
			tree_path = g_strdup(strchr(argv[i], '=') + 1);
		} else if (g_str_equal(argv[i], "until=payload")) {
			until_payload = true;
		} else {
			g_printerr("meter: unknown or repeated option '%s'\n", argv[i]);
			return 1;
		}
	}
	if (!report) {
		g_printerr("meter: report= must name a file to write\n");
		return 1;
	}
	setlinebuf(report);
	thread_count = info->vcpus;
	threads = qemu_plugin_scoreboard_new(sizeof(struct thread));
	compat_on_translate(on_translate);
	return 0;
}
