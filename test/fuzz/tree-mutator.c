// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Random bytes seldom leave a tree sound, and libfdt gives no coverage to steer
 * by. So most mutations copy the tree with one node or property changed.
 */
#include "tree-mutator.h"

#include "lib/tree.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned int seed);

enum change {
	KEEP,
	DROP,
	REPEAT,
	RENAME,
	BORROW,
	ALTER,
	RESIZE,
	CHANGES
};

struct edit {
	const void *tree;
	struct tree_writer out;
	enum change change;
	int target; /* the offset of a node or a property */
	int donor; /* another of the same kind */
};

static int choose(const void *tree, uint32_t kind, unsigned int *seed)
{
	int chosen = -1, seen = 0, next;
	uint32_t tag;

	for (int at = 0; (tag = fdt_next_tag(tree, at, &next)) != FDT_END; at = next)
		if (tag == kind && at && rand_r(seed) % ++seen == 0)
			chosen = at;
	return chosen;
}

static const char *mutate_name(char *buffer, const char *name)
{
	size_t length = strlen(name);

	memcpy(buffer, name, length + 1);
	buffer[LLVMFuzzerMutate((uint8_t *)buffer, length + !length, TREE_NAME_LIMIT)] = '\0';
	return buffer;
}

static void copy_property(struct edit *edit, int offset, enum change change)
{
	static uint8_t altered[4096];
	char renamed[TREE_NAME_LIMIT + 1];
	const char *name, *donor_name;
	int size, donor_size;
	const void *value = fdt_getprop_by_offset(edit->tree, offset, &name, &size);

	if (change == REPEAT || change == BORROW) {
		const void *donor =
			fdt_getprop_by_offset(edit->tree, edit->donor, &donor_name, &donor_size);

		tree_put(&edit->out, change == REPEAT ? donor_name : name, donor, donor_size);
	} else if (change == RENAME) {
		name = mutate_name(renamed, name);
	} else if (change >= ALTER && size && size < (int)sizeof(altered)) {
		bool is_text = size > 1 && *(const char *)value && !((const char *)value)[size - 1];
		size_t new_size;

		value = memcpy(altered, value, size);
		new_size = LLVMFuzzerMutate(altered, size - is_text,
					    change == RESIZE || is_text ? sizeof(altered) - 1
									: (size_t)size);
		if (is_text)
			altered[new_size++] = '\0';
		if (is_text || change == RESIZE)
			size = new_size;
	}
	if (change != DROP && change != BORROW)
		tree_put(&edit->out, name, value, size);
}

static void copy_node(struct edit *edit, int node, enum change change);

static void copy_contents(struct edit *edit, int node)
{
	int at;

	fdt_for_each_property_offset(at, edit->tree, node)
		copy_property(edit, at, at == edit->target ? edit->change : KEEP);
	fdt_for_each_subnode(at, edit->tree, node)
		copy_node(edit, at, at == edit->target ? edit->change : KEEP);
}

static void copy_node(struct edit *edit, int node, enum change change)
{
	const char *name = fdt_get_name(edit->tree, node, NULL);
	char renamed[TREE_NAME_LIMIT + 1];

	if (change == DROP)
		return;
	if (change != KEEP)
		edit->target = -1; /* the donor may contain it */
	if (change == REPEAT || change == RESIZE)
		copy_node(edit, node, KEEP);

	if (change == RENAME || change == RESIZE)
		name = mutate_name(renamed, name);
	else if (change == BORROW)
		name = fdt_get_name(edit->tree, edit->donor, NULL);
	tree_begin_node(&edit->out, name);
	copy_contents(edit, node);
	if (change == ALTER)
		copy_node(edit, edit->donor, KEEP);
	tree_end_node(&edit->out);
}

/* Returns the new size, or 0 if nothing was changed. */
static size_t mutate_tree(void *tree, size_t room, unsigned int *seed)
{
	uint32_t kind = rand_r(seed) % 3 ? FDT_PROP : FDT_BEGIN_NODE;
	struct edit edit = { .tree = tree, .out.tree = malloc(room) };
	struct reason why;
	uint64_t start, length;
	size_t size = 0;

	edit.change = DROP + rand_r(seed) % (CHANGES - DROP);
	edit.target = choose(tree, kind, seed);
	edit.donor = choose(tree, kind, seed);
	/* Unlike tree_start(), this shares names, which keeps inputs short. */
	edit.out.error = fdt_create(edit.out.tree, room);
	if (edit.target >= 0 && !edit.out.error) {
		for (int i = 0;
		     i < fdt_num_mem_rsv(tree) && !fdt_get_mem_rsv(tree, i, &start, &length); i++)
			tree_reserve(&edit.out, start, length);
		tree_begin_root(&edit.out);
		copy_contents(&edit, 0);
		if (tree_finish(&edit.out, &why))
			size = fdt_totalsize(edit.out.tree);
		memcpy(tree, edit.out.tree, size);
	}
	free(edit.out.tree);
	return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned int seed)
{
	unsigned int choice = rand_r(&seed) % 8;
	struct reason why;
	size_t tree_size;

	if (!choice || size <= SETTINGS_SIZE || size > room ||
	    !tree_check(bytes + SETTINGS_SIZE, size - SETTINGS_SIZE, &why))
		return LLVMFuzzerMutate(bytes, size, room);
	if (choice == 1) {
		LLVMFuzzerMutate(bytes, SETTINGS_SIZE, SETTINGS_SIZE);
		return size;
	}
	tree_size = mutate_tree(bytes + SETTINGS_SIZE, room - SETTINGS_SIZE, &seed);
	return tree_size ? SETTINGS_SIZE + tree_size : LLVMFuzzerMutate(bytes, size, room);
}
