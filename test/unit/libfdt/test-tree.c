// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Checking foreign trees, reading properties, and the writer's sticky error. */
#include <stdlib.h>

#include "lib/byte-order.h"
#include "lib/tree.h"
#include "unit.h"

static uint64_t tree[512];
static struct tree_writer out;

/* Offsets in the sample's structure block. */
enum {
	ROOT = 0,
	CELL_TAG = 8,
	CELL_LENGTH = 12,
	CELL_NAME = 16
};

static void begin(void)
{
	tree_start(&out, tree, sizeof(tree));
	tree_begin_root(&out);
}

static void write_sample(void)
{
	begin();
	tree_put_u32(&out, "cell", 0x01020304);
	tree_put_u64(&out, "wide", 1);
	tree_put(&out, "compatible", "one\0two", 8);
	tree_put(&out, "device_type", "cpu", 3);
	tree_begin_node(&out, "child");
	tree_end_node(&out);
	assert_true(tree_finish(&out, &unit_why));
}

/* On a copy of exactly @size bytes, so that ASan sees a read past the end. */
static bool check(size_t size)
{
	void *copy = memcpy(malloc(size), tree, size);
	bool sound = tree_check(copy, size, &unit_why);

	free(copy);
	return sound;
}

static bool check_written(void)
{
	assert_true(tree_finish(&out, &unit_why));
	return check(fdt_totalsize(tree));
}

static bool check_with(size_t offset, uint32_t word)
{
	size_t size;

	write_sample();
	size = fdt_totalsize(tree);
	store_be((char *)tree + offset, sizeof(word), word);
	return check(size);
}

TEST(a_sound_tree_passes_and_no_shorter_part_of_it_does)
{
	write_sample();
	assert_true(check(fdt_totalsize(tree)));
	for (size_t size = 1; size < fdt_totalsize(tree); size++)
		assert_refused(check(size), "bytes");
}

TEST(a_bad_header_is_refused)
{
	assert_refused(check_with(offsetof(struct fdt_header, magic), 0), "magic");
	assert_refused(check_with(offsetof(struct fdt_header, version), 16), "version 16");
	assert_refused(check_with(offsetof(struct fdt_header, off_dt_struct), 57), "aligned");
	assert_refused(check_with(offsetof(struct fdt_header, last_comp_version), 18), "reader");
	assert_refused(check_with(offsetof(struct fdt_header, size_dt_struct), 8), "ends inside");
}

TEST(a_block_outside_the_tree_is_refused)
{
	static const struct {
		size_t field;
		const char *block;
	} cases[] = {
		{ offsetof(struct fdt_header, off_dt_struct), "structure block overlaps" },
		{ offsetof(struct fdt_header, size_dt_struct), "structure block overlaps" },
		{ offsetof(struct fdt_header, off_dt_strings), "strings block overlaps" },
		{ offsetof(struct fdt_header, size_dt_strings), "strings block overlaps" },
		{ offsetof(struct fdt_header, off_mem_rsvmap), "reservation block overlaps" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_refused(check_with(cases[i].field, sizeof(tree)), cases[i].block);
		/* In 32 bits, the block's end would wrap round. */
		assert_refused(check_with(cases[i].field, -8u), cases[i].block);
	}
	assert_refused(check_with(offsetof(struct fdt_header, off_dt_struct), 32), "the header");
	assert_refused(check_with(offsetof(struct fdt_header, off_dt_strings), 39), "the header");
	assert_refused(check_with(offsetof(struct fdt_header, off_mem_rsvmap), 32), "the header");

	write_sample();
	assert_refused(check_with(offsetof(struct fdt_header, size_dt_strings),
				  fdt_size_dt_strings(tree) + 1),
		       "past the end");
}

TEST(cell_counts_have_defaults_and_a_bad_one_is_0)
{
	write_sample();
	assert_int_equal(tree_get_cell_counts(tree, 0).address, 2);
	assert_int_equal(tree_get_cell_counts(tree, 0).size, 1);

	begin();
	tree_put_cell_counts(&out, 4, 5);
	assert_true(check_written());
	assert_int_equal(tree_get_cell_counts(tree, 0).address, 4);
	assert_int_equal(tree_get_cell_counts(tree, 0).size, 0);

	begin();
	tree_put_u64(&out, "#size-cells", 1);
	assert_true(check_written());
	assert_int_equal(tree_get_cell_counts(tree, 0).size, 0);
}

TEST(bad_tags_and_properties_are_refused)
{
	size_t tags;

	write_sample();
	tags = fdt_off_dt_struct(tree);
	assert_refused(check_with(tags + ROOT, FDT_NOP), "unexpected tag");
	assert_refused(check_with(tags + CELL_TAG, 7), "unexpected tag");
	assert_refused(check_with(tags + CELL_LENGTH, -12u), "bad length");
	assert_refused(check_with(tags + CELL_NAME, 9999), "or name");

	begin();
	tree_begin_node(&out, "child");
	tree_end_node(&out);
	tree_put_u32(&out, "late", 1);
	assert_refused(check_written(), "unexpected tag");
}

TEST(depth_and_names_are_accepted_up_to_their_limits)
{
	char name[TREE_NAME_LIMIT + 2] = "";

	for (int over = 0; over <= 1; over++) {
		begin();
		for (int i = 1; i < TREE_DEPTH_LIMIT + over; i++)
			tree_begin_node(&out, "deeper");
		for (int i = 1; i < TREE_DEPTH_LIMIT + over; i++)
			tree_end_node(&out);
		assert_int_equal(check_written(), !over);

		memset(name, 'n', TREE_NAME_LIMIT + over);
		begin();
		tree_begin_node(&out, name);
		tree_end_node(&out);
		assert_int_equal(check_written(), !over);
		begin();
		tree_put_u32(&out, name, 1);
		assert_int_equal(check_written(), !over);
	}
}

TEST(a_property_of_the_wrong_form_reads_as_absent)
{
	uint32_t value = 0;

	write_sample();
	assert_true(tree_get_u32(tree, 0, "cell", &value));
	assert_int_equal(value, 0x01020304);
	assert_false(tree_get_u32(tree, 0, "wide", &value));
	assert_false(tree_get_u32(tree, 0, "missing", &value));
	assert_true(tree_is_compatible(tree, 0, "one") && tree_is_compatible(tree, 0, "two"));
	assert_false(tree_is_compatible(tree, 0, "tw"));
	assert_false(tree_has_device_type(tree, 0, "cpu"));
}

TEST(a_write_that_did_not_fit_is_reported_at_the_end)
{
	static const char large[sizeof(tree)];

	begin();
	tree_put(&out, "large", large, sizeof(large));
	tree_put_u32(&out, "small", 1);
	assert_refused(tree_finish(&out, &unit_why), "NOSPACE");
}

static void write_padded_items_over(int filler)
{
	memset(tree, filler, sizeof(tree));
	tree_start(&out, tree, sizeof(tree));
	tree_begin_root(&out);
	for (int i = 0; i < 16; i++) {
		tree_begin_nodef(&out, "n%x", i);
		tree_put_string(&out, "text", "");
		tree_end_node(&out);
	}
	assert_true(tree_finish(&out, &unit_why));
}

TEST(a_written_tree_holds_nothing_of_what_its_buffer_held)
{
	static char on_zeros[sizeof(tree)];

	write_padded_items_over(0);
	memcpy(on_zeros, tree, sizeof(tree));
	write_padded_items_over(0xff);
	assert_memory_equal(tree, on_zeros, fdt_totalsize(tree));
}

TEST(faults_outside_the_root_node_are_refused)
{
	size_t tags, size;

	write_sample();
	tags = fdt_off_dt_struct(tree);
	size = fdt_size_dt_struct(tree);
	assert_refused(check_with(tags + ROOT + FDT_TAGSIZE, 'r' << 24), "has a name");
	assert_refused(check_with(tags + size - FDT_TAGSIZE, FDT_NOP), "no end tag");
	assert_refused(check_with(offsetof(struct fdt_header, size_dt_struct), size - FDT_TAGSIZE),
		       "no end tag");

	write_sample();
	assert_refused(check_with(offsetof(struct fdt_header, off_mem_rsvmap),
				  (fdt_totalsize(tree) - 8) & ~7u),
		       "reservation block");
}

TEST(a_cursor_skips_nops_and_stays_below_its_first_node)
{
	struct tree_property property;
	struct tree_cursor cursor;

	write_sample();
	assert_int_equal(fdt_nop_property(tree, 0, "cell"), 0);
	cursor = tree_cursor_at(tree, 0);
	assert_true(tree_next_property(&cursor, &property));
	assert_string_equal(property.name, "wide");
	assert_int_equal(property.size, 8);
	assert_string_equal(tree_next_node(&cursor), "child");
	assert_int_equal(cursor.depth, 1);
	assert_false(tree_next_property(&cursor, &property));
	assert_null(tree_next_node(&cursor));

	cursor = tree_cursor_at(tree, fdt_first_subnode(tree, 0));
	assert_null(tree_next_node(&cursor));
}
