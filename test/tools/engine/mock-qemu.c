// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Stands for the QEMUs that we cannot run:
 *
 *	mock-qemu OLDEST_API NEWEST_API PLUGIN RAM_FILE
 *
 * It loads the engine model through that version of the plugin interface, and
 * plays a Power11 that starts its nest. It shares no header with the plugin.
 */
#include <dlfcn.h>
#include <endian.h>
#include <glib.h>
#include <libfdt.h>
#include <stdbool.h>
#include <stdio.h>

/* Defines one of QEMU's functions. Most of them ignore some arguments. */
#define API(declaration) \
	declaration;     \
	declaration
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define PLUGIN_ID 0x1234
#define RAM_SIZE  0x800000
#define TREE	  0x1000
#define HOMER	  0x400000
#define HOMER_BAR (0x000603fc00000000 + 0x01010cdaul * 8)
#define STDCIX	  0x7c0007ea
#define LD	  0xe8000000

/* The test writes a release over the letters, in a copy of this program. */
static const char banner[] = "QEMU emulator version XXXXXXXX";

struct word {
	void *scoreboard;
	size_t offset;
};

struct value {
	int width;
	uint64_t low, high;
};

struct callback {
	void *function, *data;
};

/* A block has one instruction. */
struct block {
	uint64_t address;
	uint32_t opcode;
	struct callback on_entry, on_tick, on_access;
};

static int api;
static struct callback on_translate, on_reset;
static uint64_t registers[37] = { [3] = TREE, [32] = 0x9000000000000000, [34] = 0x00821200 };

API(void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void *call, void *data))
{
	g_assert_cmphex(id, ==, PLUGIN_ID);
	on_translate = (struct callback){ call, data };
}

API(void qemu_plugin_reset(uint64_t id, void *call, void *data))
{
	g_assert_cmphex(id, ==, PLUGIN_ID);
	on_reset = (struct callback){ call, data };
}

API(GArray *qemu_plugin_get_registers(void))
{
	static const char *const special[] = { "msr", "pir", "pvr", "tb", "psscr" };
	GArray *all = g_array_new(FALSE, TRUE, api >= 6 ? 32 : 24);

	for (int i = 0; i < 37; i++) {
		const void *descriptor[4] = { &registers[i],
					      i < 32 ? g_strdup_printf("r%d", i) : special[i - 32],
					      "core" };

		g_array_append_vals(all, descriptor, 1);
	}
	return all;
}

API(int qemu_plugin_read_register(const uint64_t *handle, GByteArray *bytes))
{
	uint64_t value = htobe64(*handle);

	g_byte_array_append(bytes, (void *)&value, sizeof(value));
	return api >= 6 ? true : sizeof(value);
}

API(size_t qemu_plugin_tb_n_insns(const struct block *block))
{
	return 1;
}

API(uint64_t qemu_plugin_tb_vaddr(const struct block *block))
{
	return block->address;
}

API(void *qemu_plugin_tb_get_insn(struct block *block, size_t index))
{
	return block;
}

API(size_t qemu_plugin_insn_data(const struct block *block, uint32_t *bytes, size_t size))
{
	*bytes = htobe32(block->opcode);
	return size;
}

API(void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, void *call, int use, void *data))
{
	block->on_entry = (struct callback){ call, data };
}

API(void qemu_plugin_register_vcpu_tb_exec_cond_cb(struct block *block, void *call, int use,
						   int condition, struct word word,
						   uint64_t operand, void *data))
{
	block->on_tick = (struct callback){ call, data };
}

API(void qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(void))
{
}

API(void qemu_plugin_register_vcpu_mem_cb(struct block *block, void *call, int use, int accesses,
					  void *data))
{
	block->on_access = (struct callback){ call, data };
}

API(unsigned int qemu_plugin_mem_size_shift(uint32_t access))
{
	return 3;
}

API(bool qemu_plugin_mem_is_big_endian(uint32_t access))
{
	return true;
}

API(struct value qemu_plugin_mem_get_value(uint32_t access))
{
	return (struct value){ .width = 3, .low = HOMER };
}

API(void *qemu_plugin_scoreboard_new(size_t size))
{
	return g_malloc0(size);
}

API(void *qemu_plugin_scoreboard_find(void *scoreboard, unsigned int vcpu))
{
	return scoreboard;
}

static void write_ram(const char *path)
{
	g_autofree char *ram = g_malloc0(RAM_SIZE);
	const fdt64_t reg[] = { 0, cpu_to_fdt64(RAM_SIZE) };
	void *tree = ram + TREE;
	int node;

	fdt_create_empty_tree(tree, 4096);
	node = fdt_add_subnode(tree, 0, "memory@0");
	fdt_setprop_string(tree, node, "device_type", "memory");
	fdt_setprop_u32(tree, node, "ibm,chip-id", 0);
	fdt_setprop(tree, node, "reg", reg, sizeof(reg));
	g_assert_true(g_file_set_contents(path, ram, RAM_SIZE, NULL));
}

static bool load(const char *path, int oldest, const char *ram)
{
	struct {
		const char *target;
		int oldest, newest;
		bool is_system;
		int vcpus, max_vcpus;
	} info = { "ppc64", oldest, api, true, 1, 1 };
	g_autofree char *ram_option = g_strconcat("ram=", ram, NULL);
	char *options[] = { ram_option, "log=on" };
	void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	int (*install)(uint64_t id, void *info, int argc, char **argv);
	int version;

	if (!plugin)
		g_error("%s", dlerror());
	version = *(int *)dlsym(plugin, "qemu_plugin_version");
	install = dlsym(plugin, "qemu_plugin_install");
	if (version >= oldest && version <= api &&
	    !install(PLUGIN_ID, &info, G_N_ELEMENTS(options), options))
		return true;
	dlclose(plugin);
	return false;
}

static struct block translate(uint64_t address, uint32_t opcode)
{
	struct block block = { .address = address, .opcode = opcode };
	void (*with_data)(struct block *, void *) = on_translate.function;
	void (*with_id)(uint64_t, struct block *) = on_translate.function;

	if (api >= 7)
		with_data(&block, on_translate.data);
	else
		with_id(PLUGIN_ID, &block);
	return block;
}

static void execute(struct callback callback)
{
	void (*call)(unsigned int vcpu, void *data) = callback.function;

	call(0, callback.data);
}

static void start_nest(void)
{
	struct block block = translate(0x10, STDCIX);
	void (*store)(unsigned int, uint32_t, uint64_t, void *) = block.on_access.function;

	execute(block.on_entry);
	store(0, 0, HOMER_BAR, block.on_access.data);
	execute(block.on_tick);
}

static void finish_reset(void)
{
	void (*with_data)(void *) = on_reset.function;
	void (*with_id)(uint64_t) = on_reset.function;

	on_translate = (struct callback){ 0 };
	if (api >= 7)
		with_data(on_reset.data);
	else
		with_id(PLUGIN_ID);
}

static void show_loads(void)
{
	printf("loads are %s\n", translate(0x100, LD).on_access.function ? "watched" : "ignored");
}

int main(int argc, char **argv)
{
	if (argc != 5) {
		fprintf(stderr, "%s\nusage: mock-qemu OLDEST_API NEWEST_API PLUGIN RAM_FILE\n",
			banner);
		return 2;
	}
	api = (int)strtol(argv[2], NULL, 10);
	write_ram(argv[4]);
	if (!load(argv[3], (int)strtol(argv[1], NULL, 10), argv[4]))
		return 1;
	show_loads();
	start_nest();
	finish_reset();
	show_loads();
	return 0;
}
