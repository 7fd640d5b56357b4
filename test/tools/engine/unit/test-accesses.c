// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Which lines the plugin's short cuts pass on to the caches. This file stands in for QEMU. */
#include "qemu/plugin.h"
#include "rig.h"

#define USER	  (MSR_HV | MSR_PR | MSR_DR)
#define KERNEL	  (MSR_HV | MSR_DR)
#define REAL_MODE MSR_HV

#define LD     0xe8690000
#define REMOTE (RAM_SIZE / 2)

struct qemu_instruction {
	qemu_execute_callback *before;
	qemu_access_callback *access[DIRECTIONS];
	void *data;
};

/* The MMU adds this to each address. */
static uint64_t mapping;

struct thread *thread_of(unsigned int vcpu)
{
	return &all_threads[vcpu];
}

void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_instruction *instruction,
					    qemu_execute_callback *call,
					    enum qemu_register_use use G_GNUC_UNUSED, void *data)
{
	instruction->before = call;
	instruction->data = data;
}

void qemu_plugin_register_vcpu_mem_cb(struct qemu_instruction *instruction,
				      qemu_access_callback *call,
				      enum qemu_register_use use G_GNUC_UNUSED,
				      enum qemu_accesses accesses, void *data)
{
	instruction->access[accesses == QEMU_STORES] = call;
	instruction->data = data;
}

unsigned int qemu_plugin_mem_size_shift(uint32_t access)
{
	return __builtin_ctz(access);
}

struct qemu_hwaddr *qemu_plugin_get_hwaddr(uint32_t access G_GNUC_UNUSED, uint64_t address)
{
	return (void *)(address + mapping);
}

uint64_t qemu_plugin_hwaddr_phys_addr(const struct qemu_hwaddr *hwaddr)
{
	return (uint64_t)hwaddr;
}

static void start(void)
{
	static bool started;

	if (!started)
		accesses_init(2);
	started = true;
	power_on(POWER9);
	add_thread(0);
	accesses_forget(0);
	mapping = 0;
}

static void run(uint32_t opcode, uint64_t msr, enum direction direction, uint64_t address,
		uint32_t width)
{
	struct qemu_instruction instruction = { 0 };

	accesses_watch(&instruction, opcode, msr, (struct span){ 0 });
	instruction.access[direction](0, width, address, instruction.data);
}

static uint64_t lines(unsigned int chip, enum direction direction)
{
	return all_threads[0].traffic[chip][direction] / 128;
}

TEST(an_access_of_any_width_reaches_the_next_line_only_if_it_ends_there)
{
	static const struct {
		uint32_t opcode, width;
		enum direction direction;
	} kinds[] = {
		{ 0x88690000, 1, READ }, /* lbz */
		{ 0xa0690000, 2, READ }, /* lhz */
		{ 0x7c69502e, 4, READ }, /* lwzx */
		{ LD, 8, READ },	   { 0xe0890000, 16, READ }, /* lq */
		{ 0x7c095218, 16, READ }, /* lxvx */
		{ 0xf4090001, 16, READ }, /* lxv */
		{ 0x7c09562e, 16, READ }, /* lfdpx */
		{ 0x90690000, 4, WRITE }, /* stw */
		{ 0x7c69512a, 8, WRITE }, /* stdx */
		{ 0xf8890002, 16, WRITE }, /* stq */
		{ 0x7c095318, 16, WRITE }, /* stxvx */
	};

	start();
	for_each_item(kind, kinds) {
		for (uint64_t offset = 108; offset < 128; offset++) {
			uint64_t before = lines(0, kind->direction);
			uint64_t line = 0x10000 + (kind - kinds) * 0x4000 + offset % 32 * 0x100;

			run(kind->opcode, USER, kind->direction, line, kind->width);
			run(kind->opcode, USER, kind->direction, line + offset, kind->width);
			assert_int_equal(lines(0, kind->direction) - before,
					 1 + (offset + kind->width > 128));
		}
	}
}

TEST(flushing_a_line_is_no_read)
{
	/* dcbst, dcbf and icbi */
	static const uint32_t opcodes[] = { 0x7c00486c, 0x7c0048ac, 0x7c004fac };

	for_each_item(opcode, opcodes) {
		struct qemu_instruction instruction = { 0 };

		accesses_watch(&instruction, *opcode, USER, (struct span){ 0 });
		assert_null(instruction.access[READ]);
	}
}

TEST(an_access_across_two_pages_translates_each)
{
	start();
	mapping = REMOTE - 0x2000;
	run(LD, USER, READ, 0x1000, 8);
	run(LD, USER, READ, 0x1ffc, 8);
	assert_int_equal(lines(0, READ), 2);
	assert_int_equal(lines(1, READ), 1);
}

TEST(a_page_is_translated_again_once_any_thread_may_have_moved_it)
{
	/* tlbie, tlbiel, ptesync, slbmte, slbie, slbia, and mtspr to PIDR and LPIDR */
	static const uint32_t opcodes[] = { 0x7c002264, 0x7c002224, 0x7c4004ac, 0x7c602324,
					    0x7c002364, 0x7c0003e4, 0x7c700ba6, 0x7c7f4ba6 };

	for_each_item(opcode, opcodes) {
		struct qemu_instruction instruction = { 0 };

		start();
		run(LD, USER, READ, 0x1000, 8);
		accesses_watch(&instruction, *opcode, KERNEL, (struct span){ 0 });
		assert_non_null(instruction.before);
		instruction.before(1, instruction.data);
		mapping = REMOTE;
		run(LD, USER, READ, 0x1080, 8);
		run(LD, USER, READ, 0x1100, 8);
		assert_int_equal(lines(0, READ), 1);
		assert_int_equal(lines(1, READ), 2);
	}
}

TEST(a_page_is_remembered_only_for_its_level_and_for_the_mmu_on_or_off)
{
	start();
	run(LD, REAL_MODE, READ, 0x1000, 8);
	mapping = REMOTE;
	run(LD, KERNEL, READ, 0x1080, 8);
	mapping = 0;
	run(LD, USER, READ, 0x1100, 8);
	assert_int_equal(all_threads[0].lines[LOCAL_LINES + HOST_KERNEL - HOST_TALLIES], 1);
	assert_int_equal(all_threads[0].lines[REMOTE_LINES + HOST_KERNEL - HOST_TALLIES], 1);
	assert_int_equal(all_threads[0].lines[LOCAL_LINES + HOST_USER - HOST_TALLIES], 1);
}

/* An instruction, and the access that it makes when its block runs. */
struct step {
	uint32_t opcode, width;
	enum direction direction;
	uint64_t address;
};

#define BLOCK_SIZE 8
#define D_FORM(primary, target, base, distance) \
	((uint32_t)(primary) << 26 | (target) << 21 | (base) << 16 | (uint16_t)(distance))

/* Returns how often QEMU calls the plugin. */
static int run_block(const struct step steps[BLOCK_SIZE], bool with_spans)
{
	struct span spans[BLOCK_SIZE] = { 0 };
	uint32_t opcodes[BLOCK_SIZE];
	int calls = 0;

	for (int i = 0; i < BLOCK_SIZE; i++)
		opcodes[i] = steps[i].opcode;
	if (with_spans)
		spans_find(opcodes, BLOCK_SIZE, spans);
	for (int i = 0; i < BLOCK_SIZE; i++) {
		struct qemu_instruction instruction = { 0 };
		qemu_access_callback *call;

		accesses_watch(&instruction, opcodes[i], USER, spans[i]);
		call = instruction.access[steps[i].direction];
		if (call && steps[i].width) {
			call(0, steps[i].width, steps[i].address, instruction.data);
			calls++;
		}
	}
	return calls;
}

TEST(neighbouring_loads_take_one_call_and_each_page_is_translated)
{
	struct step steps[BLOCK_SIZE];

	start();
	mapping = REMOTE - 0x2000;
	for (int i = 0; i < BLOCK_SIZE; i++)
		steps[i] = (struct step){ D_FORM(58, 3, 9, 8 * i), 8, READ, 0x1fe0 + 8 * i };
	assert_int_equal(run_block(steps, true), 1);
	assert_int_equal(lines(0, READ), 1);
	assert_int_equal(lines(1, READ), 1);
}

static uint64_t random_address(GRand *random)
{
	return g_rand_int_range(random, 0x10000, 0x10400);
}

/* Makes up an instruction on two registers, mostly of the same kind as the last, and runs it. */
static struct step random_step(GRand *random, uint64_t registers[2], size_t *latest_kind)
{
	static const struct {
		uint8_t primary, low_bits, width;
		enum direction direction;
		bool writes_target, writes_base;
	} kinds[] = {
		{ 32, 0, 4, READ, true, false }, /* lwz */
		{ 33, 0, 4, READ, true, true }, /* lwzu */
		{ 34, 0, 1, READ, true, false }, /* lbz */
		{ 40, 0, 2, READ, true, false }, /* lhz */
		{ 42, 0, 2, READ, true, false }, /* lha */
		{ 48, 0, 4, READ, false, false }, /* lfs */
		{ 50, 0, 8, READ, false, false }, /* lfd */
		{ 58, 0, 8, READ, true, false }, /* ld */
		{ 58, 1, 8, READ, true, true }, /* ldu */
		{ 58, 2, 4, READ, true, false }, /* lwa */
		{ 36, 0, 4, WRITE, false, false }, /* stw */
		{ 38, 0, 1, WRITE, false, false }, /* stb */
		{ 44, 0, 2, WRITE, false, false }, /* sth */
		{ 52, 0, 4, WRITE, false, false }, /* stfs */
		{ 54, 0, 8, WRITE, false, false }, /* stfd */
		{ 62, 0, 8, WRITE, false, false }, /* std */
		{ 62, 1, 8, WRITE, false, true }, /* stdu */
		{ 62, 2, 16, WRITE, false, false }, /* stq */
		{ 14, 0, 0, READ, true, false }, /* addi */
		{ 24, 0, 0, READ, false, true }, /* ori */
	};
	size_t choice = g_rand_int_range(random, 0, 2 * ARRAY_SIZE(kinds));
	__auto_type kind =
		&kinds[ *latest_kind = choice < ARRAY_SIZE(kinds) ? choice : *latest_kind];
	int target = g_rand_int_range(random, 0, 4), base = !g_rand_int_range(random, 0, 4);
	int distance = g_rand_int_range(random, -80, 80) & (kind->primary >= 58 ? ~3 : ~0);
	struct step step = { D_FORM(kind->primary, 1 + target, 1 + base, distance | kind->low_bits),
			     kind->width, kind->direction, registers[base] + distance };

	if (kind->writes_base)
		registers[base] = random_address(random);
	if (kind->writes_target && target < 2)
		registers[target] = random_address(random);
	return step;
}

TEST(a_block_moves_the_same_lines_with_spans_as_without)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	int calls[2] = { 0 };
	size_t kind = 0;

	start();
	for (int round = 0; round < 20000; round++) {
		uint64_t registers[] = { random_address(random), random_address(random) };
		uint64_t moved[2][DIRECTIONS];
		struct step steps[BLOCK_SIZE];

		for (int i = 0; i < BLOCK_SIZE; i++)
			steps[i] = random_step(random, registers, &kind);
		for (int with_spans = 0; with_spans < 2; with_spans++) {
			/* Other memory each time, so that the cache has none of it. */
			mapping = (2 * round + with_spans) % 512 * 0x2000;
			if (!mapping)
				all_threads[0].machine->blind_spells++;
			accesses_forget(0);
			memset(all_threads[0].traffic, 0, sizeof(all_threads[0].traffic));
			calls[with_spans] += run_block(steps, with_spans);
			memcpy(moved[with_spans], all_threads[0].traffic[0], sizeof(moved[0]));
		}
		assert_true(moved[0][READ] + moved[0][WRITE] || !steps[0].width);
		assert_memory_equal(moved[0], moved[1], sizeof(moved[0]));
	}
	assert_true(calls[1] < calls[0] * 0.9);
}
