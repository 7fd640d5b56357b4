// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Finds the component's exported state as the OS does, through the device tree. */
#include "checkstop.h"
#include "host.h"
#include "lib/byte-order.h"
#include "lib/tree.h"

const void *host_imc_state(size_t *size)
{
	uint64_t tree[1024];
	struct tree_writer out;
	struct reason why;
	const char *range;

	tree_start(&out, tree, sizeof(tree));
	tree_begin_root(&out);
	timc_publish_exports(&out);
	if (!tree_finish(&out, &why) || !(range = fdt_getprop(tree, 0, "imc_state", NULL)))
		checkstop("the state is not exported");
	*size = load_be(range + sizeof(be64), sizeof(be64));
	return (const void *)load_be(range, sizeof(be64));
}
