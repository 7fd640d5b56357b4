// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Floating-point operations, and lines from local and remote memory. */
#include <stdlib.h>
#include <string.h>

#include "modelled.h"
#include "rig.h"

#define LINE	    128ul
#define CHIP_0_DATA 0x200000ul
#define CHIP_1_DATA (RAM_SIZE / 2)

/* The opcodes are the GNU assembler's, with registers 1, 2, 3 and 4. */
TEST(an_instruction_counts_its_elements_and_twice_that_if_it_is_fused)
{
	static const struct {
		uint32_t opcode;
		unsigned int flops;
	} cases[] = {
		{ 0xfc22182a, 1 }, /* fadd */
		{ 0xec221824, 1 }, /* fdivs */
		{ 0xfc20102c, 1 }, /* fsqrt */
		{ 0xfc2220fc, 2 }, /* fnmsub */
		{ 0xec2220fa, 2 }, /* fmadds */
		{ 0xf0221980, 1 }, /* xsmuldp */
		{ 0xf0221808, 2 }, /* xsmaddasp */
		{ 0xf0221b00, 2 }, /* xvadddp */
		{ 0xf020132c, 2 }, /* xvsqrtdp */
		{ 0xf0221fc8, 4 }, /* xvnmsubmdp */
		{ 0xf0221ac0, 4 }, /* xvdivsp */
		{ 0xf0201268, 4 }, /* xvresp */
		{ 0xf0221a08, 8 }, /* xvmaddasp */
		{ 0x1022180a, 4 }, /* vaddfp */
		{ 0x102220ee, 8 }, /* vmaddfp */
		{ 0xfc221808, 1 }, /* xsaddqp */
		{ 0xfc3b1648, 1 }, /* xssqrtqp */
		{ 0xfc221b08, 2 }, /* xsmaddqp */
		{ 0xfc201648, 0 }, /* xsabsqp */
		{ 0xfc201090, 0 }, /* fmr */
		{ 0xfc2220ee, 0 }, /* fsel */
		{ 0xfc20169c, 0 }, /* fcfid */
		{ 0xec221804, 0 }, /* dadd */
		{ 0xf0221f00, 0 }, /* xvmaxdp */
		{ 0xf0201624, 0 }, /* xvcvdpsp */
		{ 0xf0221850, 0 }, /* xxpermdi */
		{ 0x10221880, 0 }, /* vadduwm */
		{ 0xc8220000, 0 }, /* lfd */
	};

	for_each_item(each, cases)
		if (flops_of(each->opcode) != each->flops)
			fail_msg("0x%08x counts %u", each->opcode, flops_of(each->opcode));
}

static struct thread *start(const struct generation *generation)
{
	struct thread *thread;

	power_on(generation);
	thread = add_thread(0);
	start_core(0, PAGE(0));
	thread_write_ldbar(thread, LDBAR_THREAD | PAGE(1));
	return thread;
}

static void touch(struct thread *thread, uint64_t *at, uint64_t lines, enum direction direction,
		  enum level level)
{
	for (uint64_t end = *at + lines * LINE; *at < end; *at += LINE / 2)
		traffic_access(thread, *at, direction, level);
}

#define assert_posted(offset, count)                        \
	(assert_int_equal(peek(PAGE(0) + (offset)), count), \
	 assert_int_equal(peek(PAGE(1) + (offset)), count))

TEST(power9_posts_flops_by_level_without_those_that_an_exception_forestalled)
{
	struct thread *thread = start(POWER9);

	port_executed(thread)[FLOPS + HOST_USER] += 10ul * 512;
	port_executed(thread)[FLOPS + GUEST_KERNEL] += 2ul * 512;
	thread_take_back(thread, HOST_USER, 0, 3ul * 512);
	thread_sync(thread);
	assert_posted(0x958, 9);
	assert_posted(0x1158, 7);
	assert_posted(0x1958, 2);
	assert_posted(NON_IDLE_INST, 0);
}

/* Reads 1 and 2 counts locally, and 4 and 8 remotely, in the kernel and in user space. */
static void use_both_chips(const struct generation *generation)
{
	struct thread *thread = start(generation);
	uint64_t local = CHIP_0_DATA, remote = CHIP_1_DATA, count = generation->scale;

	touch(thread, &local, count, READ, HOST_KERNEL);
	touch(thread, &local, 2 * count, READ, HOST_USER);
	touch(thread, &remote, 4 * count, READ, HOST_KERNEL);
	touch(thread, &remote, 8 * count, READ, HOST_USER);
	touch(thread, &remote, count, WRITE, HOST_USER);
	thread_sync(thread);
}

TEST(power9_tells_local_from_remote_reads_by_level)
{
	use_both_chips(POWER9);
	assert_posted(0xfe0, 3);
	assert_posted(0x1fa0, 1);
	assert_posted(0x17e0, 2);
	assert_posted(0xfd8, 12);
	assert_posted(0x1fd8, 4);
	assert_posted(0x17d8, 8);
}

TEST(power10_tells_local_from_remote_reads)
{
	use_both_chips(POWER10);
	assert_posted(0x2d8, 15);
	assert_posted(0x398, 3);
	assert_posted(0x3d8, 12);
	assert_posted(0x418, 0);
}

TEST(local_means_the_chip_of_the_thread)
{
	uint64_t at = CHIP_1_DATA;
	struct thread *thread;

	power_on(POWER10);
	thread = add_thread(0x100);
	write_scom(1, POWER10->address_of(PDBAR, 0), PAGE(0));
	write_scom(1, POWER10->address_of(HTM_MODE, 0), RUNNING);
	touch(thread, &at, 5, READ, HOST_USER);
	thread_sync(thread);
	assert_int_equal(peek(PAGE(0) + 0x398), 5);
	assert_int_equal(peek(PAGE(0) + 0x3d8), 0);
}

TEST(the_list_of_counters_says_which_need_the_nest)
{
	char table[4096];
	FILE *out = fmemopen(table, sizeof(table), "w");

	modelled_counters_print(out, "power9");
	fclose(out);
	assert_non_null(strstr(table, "core 0x958\n"));
	assert_non_null(strstr(table, "core 0xfe0 while-nest-counts\n"));
	assert_non_null(strstr(table, "nest 0x5a8\n"));
	assert_null(strstr(table, " 0x0\n"));
}
