// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The boot sequence, run by the thread that won the election at reset. */
#include "cpu.h"
#include "deep-stop.h"
#include "entry.h"
#include "fatal.h"
#include "hiomap.h"
#include "imc.h"
#include "lib/bits.h"
#include "lib/elf.h"
#include "log.h"
#include "loader-memory.h"
#include "memory-map.h"
#include "opal.h"
#include "os-tree.h"
#include "pci.h"
#include "platform.h"
#include "processor.h"

#define BOOT_TREE_MAX_SIZE (4 * MIB)

/* Linux's largest page size. Linux cannot use memory that shares a page with the firmware. */
#define OS_PAGE_SIZE (64 * KIB)

static void learn_machine(const void *tree, uint32_t pvr)
{
	struct reason why;

	if (!generation_find(pvr))
		fatal("unknown processor: PVR 0x%08x", pvr);
	if (!tree_check(tree, BOOT_TREE_MAX_SIZE, &why) || !topology_read(tree, pvr, &why) ||
	    !memory_read(tree, &why))
		fatal("device tree: %s", why.text);
	if (!cpu_find(processor_id()))
		fatal("device tree: the running thread, PIR 0x%x, is not listed", processor_id());
	if (!memory_is_os_ram(0, REQUIRED_RAM))
		fatal("device tree: the first GiB is not all RAM");
	if (!memory_read_reservations(tree, &why))
		fatal("device tree: %s", why.text);
}

static uint64_t find_payload(void)
{
	struct reason why;
	uint64_t offset;

	if (!elf_find_entry(real_pointer(PAYLOAD_BASE), PAYLOAD_MAX_SIZE, &offset, &why))
		fatal("payload: %s", why.text);
	return PAYLOAD_BASE + offset;
}

static size_t imc_size(uint32_t pvr)
{
	size_t size = imc_state_size();

	if (!size)
		fatal("imc: no data for PVR 0x%08x", pvr);
	return size;
}

/*
 * Reserves the firmware's memory up to @end, and returns its size. It must be a single range,
 * because kexec preserves only one.
 */
static uint64_t keep_firmware_memory(uint64_t end)
{
	uint64_t size = ALIGN_UP(end, OS_PAGE_SIZE) - FIRMWARE_BASE;
	struct reason why;

	if (!memory_check_unreserved("the firmware", FIRMWARE_BASE, size, &why) ||
	    !memory_check_unreserved("the firmware's working space", OS_TREE_BASE,
				     SCRATCH_END - OS_TREE_BASE, &why))
		fatal("device tree: %s", why.text);
	if (size > FIRMWARE_MAX_SIZE || !memory_reserve("firmware", FIRMWARE_BASE, size))
		fatal("no room for 0x%lx bytes of firmware", size);
	return size;
}

/* Is @word on the kernel's command line? QEMU has no other way to pass the firmware an option. */
static bool has_boot_argument(const void *tree, const char *word)
{
	int chosen = fdt_subnode_offset(tree, 0, "chosen"), size = 0;
	const char *text = chosen < 0 ? NULL : fdt_getprop(tree, chosen, "bootargs", &size);
	int length = (int)strlen(word);

	for (int at = 0; text && at + length < size; at++)
		if ((!at || text[at - 1] == ' ') && text[at] == *word &&
		    !memcmp(text + at, word, length) &&
		    (text[at + length] == ' ' || !text[at + length]))
			return true;
	return false;
}

static struct timc_catalog *choose_catalog(void)
{
	struct timc_catalog *catalog;
	struct reason no_flash;
	struct flash flash;

	catalog = imc_choose_catalog(hiomap_open(&flash, &no_flash) ? &flash : NULL, &no_flash);
	hiomap_close();
	return catalog;
}

static void write_os_tree(const struct os_tree_facts *facts)
{
	struct reason why;

	if (!os_tree_write(real_pointer(OS_TREE_BASE), OS_TREE_MAX_SIZE, facts, &why))
		fatal("the OS's device tree: %s", why.text);
}

USED_BY_ASSEMBLY void boot(const void *tree)
{
	struct os_tree_facts facts = { .boot_tree = tree, .opal_entry = (uint64_t)opal_entry };
	uint32_t pvr = processor_version();
	uint64_t payload, imc_state;

	platform_init_devices();
	log_info("Telemark " TELEMARK_VERSION);
	learn_machine(tree, pvr);
	payload = find_payload();
	imc_state = cpu_make_stacks((uint64_t)boot_stack_top);
	facts.opal_size = keep_firmware_memory(imc_state + imc_size(pvr));
	platform_find_homers();
	if (has_boot_argument(tree, "telemark.deep_stop"))
		deep_stop_offer();
	pci_start(tree);
	opal_init();
	imc_start(real_pointer(imc_state));
	if (has_boot_argument(tree, "telemark.htm=ibm"))
		imc_use_ibm_htm_values();
	facts.catalog = choose_catalog();
	cpu_gather_threads();
	facts.boot_pir = cpu_first()->pir;
	write_os_tree(&facts);

	log_info("entering the payload at 0x%lx", payload);
	log_to_console(false);
	cpu_boot_os(cpu_find(facts.boot_pir), payload, OS_TREE_BASE);
}
