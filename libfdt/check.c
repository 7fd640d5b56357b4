// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Decides whether a device tree from outside is safe to hand to libfdt.
 *
 * We check all that fdt_check_full() does, and more, and call no function of libfdt. The libfdt in
 * an old skiboot does not check the bounds of a tree's blocks. Version 1.6 loops for ever on a
 * property whose length is near 2^32, and takes quadratic time if a long property name is used many
 * times. It also accepts a root that is not at offset 0, and properties that follow a subnode.
 */
#include "lib/tree.h"

#include "lib/bits.h"
#include "lib/byte-order.h"

#define TREE_VERSION	17
#define TREE_SIZE_LIMIT 0x7fffffff /* libfdt's offsets are of type int */

struct walk {
	const char *tags;
	size_t size;
	size_t at;
	const char *names;
	size_t names_size;
};

static bool take_word(struct walk *walk, uint32_t *word)
{
	if (walk->at + sizeof(be32) > walk->size)
		return false;
	*word = load_be(walk->tags + walk->at, sizeof(be32));
	walk->at += sizeof(be32);
	return true;
}

/* Returns a name's length, or -1 unless it ends within @room bytes and within our limit. */
static int name_length(const char *name, size_t room)
{
	size_t most = room <= TREE_NAME_LIMIT ? room : TREE_NAME_LIMIT + 1;
	size_t length = strnlen(name, most);

	return length < most ? (int)length : -1;
}

static bool skip_node_name(struct walk *walk)
{
	int length = name_length(walk->tags + walk->at, walk->size - walk->at);

	walk->at += ALIGN_UP(length + 1, sizeof(be32));
	return length >= 0;
}

static bool skip_property(struct walk *walk)
{
	uint32_t size, name;

	if (!take_word(walk, &size) || !take_word(walk, &name))
		return false;
	walk->at += ALIGN_UP((uint64_t)size, sizeof(be32));
	return walk->at <= walk->size && name < walk->names_size &&
	       name_length(walk->names + name, walk->names_size - name) >= 0;
}

static bool check_tags(struct walk *walk, struct reason *why)
{
	bool properties_allowed = false;
	int depth = 0;

	do {
		size_t at = walk->at;
		uint32_t tag;

		if (!take_word(walk, &tag))
			return refuse(why, "the structure block ends inside a node");
		if (tag == FDT_BEGIN_NODE) {
			if (!skip_node_name(walk))
				return refuse(
					why,
					"the node at 0x%zx has an unterminated name, or one over %u bytes",
					at, TREE_NAME_LIMIT);
			if (++depth > TREE_DEPTH_LIMIT)
				return refuse(why, "nodes nest deeper than %u", TREE_DEPTH_LIMIT);
			properties_allowed = true;
		} else if (tag == FDT_END_NODE && depth) {
			depth--;
			properties_allowed = false;
		} else if (tag == FDT_PROP && properties_allowed) {
			if (!skip_property(walk))
				return refuse(why, "the property at 0x%zx has a bad length or name",
					      at);
		} else if (tag != FDT_NOP || !depth) {
			return refuse(why, "unexpected tag 0x%x at 0x%zx", tag, at);
		}
	} while (depth);
	return true;
}

static bool check_block(const void *tree, const char *name, uint64_t start, uint64_t size,
			struct reason *why)
{
	return (start >= sizeof(struct fdt_header) && start + size <= fdt_totalsize(tree)) ||
	       refuse(why, "the %s block overlaps the header or runs past the end", name);
}

/* The header does not give this block's size. It ends with a reservation of no bytes. */
static bool check_reservations(const void *tree, struct reason *why)
{
	const struct fdt_reserve_entry *entry;

	for (uint64_t at = fdt_off_mem_rsvmap(tree);; at += sizeof(*entry)) {
		if (!check_block(tree, "reservation", at, sizeof(*entry), why))
			return false;
		entry = (const void *)((const char *)tree + at);
		if (!entry->size)
			return true;
	}
}

static bool check_header(const void *tree, size_t size, struct reason *why)
{
	size = MINIMUM(size, TREE_SIZE_LIMIT);
	if (size < sizeof(struct fdt_header))
		return refuse(why, "%zu bytes are too few for a header", size);
	if (fdt_magic(tree) != FDT_MAGIC)
		return refuse(why, "bad magic 0x%08x", fdt_magic(tree));
	if (fdt_version(tree) != TREE_VERSION)
		return refuse(why, "version %u, not %u", fdt_version(tree), TREE_VERSION);
	if (fdt_last_comp_version(tree) > TREE_VERSION)
		return refuse(why, "it needs a reader of version %u", fdt_last_comp_version(tree));
	if (fdt_totalsize(tree) > size)
		return refuse(why, "it claims %u bytes, of %zu at most", fdt_totalsize(tree), size);
	if (fdt_off_dt_struct(tree) % sizeof(be32) || fdt_off_mem_rsvmap(tree) % sizeof(be64))
		return refuse(why, "a block is not aligned");
	return check_block(tree, "structure", fdt_off_dt_struct(tree), fdt_size_dt_struct(tree),
			   why) &&
	       check_block(tree, "strings", fdt_off_dt_strings(tree), fdt_size_dt_strings(tree),
			   why) &&
	       check_reservations(tree, why);
}

bool tree_check(const void *tree, size_t size, struct reason *why)
{
	struct walk walk = { 0 };
	uint32_t last_tag;

	if (!check_header(tree, size, why))
		return false;

	walk.tags = (const char *)tree + fdt_off_dt_struct(tree);
	walk.size = fdt_size_dt_struct(tree);
	walk.names = (const char *)tree + fdt_off_dt_strings(tree);
	walk.names_size = fdt_size_dt_strings(tree);
	if (!check_tags(&walk, why))
		return false;

	if (walk.tags[FDT_TAGSIZE])
		return refuse(why, "the root has a name");
	return (take_word(&walk, &last_tag) && last_tag == FDT_END) ||
	       refuse(why, "no end tag follows the root");
}
