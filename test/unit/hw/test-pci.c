// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* PCI and XIVE on emulated registers, through the OPAL calls and the tree that the OS gets. */
#include "fake-entry.h"
#include "fake-pci.h"
#include "fake-ram.h"
#include "imc-rig.h"
#include "lib/byte-order.h"
#include "opal.h"
#include "os-tree.h"
#include "pci.h"
#include "xive.h"

#define ID	  (CHIP * 8ul + 2)
#define OUT	  PAGE
#define FIRMWARE  FAKE_FIRMWARE_BASE
#define DISK	  0x100
#define MSI	  512
#define NO_THREAD 0xf00

#define call(token, ...) fake_opal_entry(OPAL_##token, (uint64_t[OPAL_ARGUMENTS]){ __VA_ARGS__ })
#define assert_call(...) assert_int_equal(call(__VA_ARGS__), OPAL_SUCCESS)

static struct fake_function *root, *disk, *bridge, *behind;

static void build(uint32_t pvr)
{
	boot(&(struct fake_machine){ .pvr = pvr, .chips = 1 << CHIP });
	fake_pci_reset();
	root = fake_pci_add_bridge(CHIP, 2);
}

static void start(void)
{
	pci_start(fake_pci_tree());
	opal_init();
}

/* Bus 1 has a disk and a bridge, and bus 2 a device in slot 3. Another host bridge is empty. */
static void boot_with_devices(uint32_t pvr)
{
	build(pvr);
	fake_pci_add_bridge(0, 0);
	disk = fake_pci_add(root, 0x00, false, 1);
	bridge = fake_pci_add(root, 0x01, true, 0);
	behind = fake_pci_add(bridge, 0x18, false, 2);
	fake_pci_add(root, 0x07, false, 0);
	start();
}

static uint64_t output(uint64_t offset, size_t width)
{
	return load_be(real_pointer(OUT + offset), width);
}

static uint16_t pe_of(uint16_t bdfn)
{
	return load_be(real_pointer((fake_pci_register(root, 0x168) & ~IBM_BIT(0)) + 2ul * bdfn),
		       2);
}

/* The OS's tree needs this of os-tree.c, which would bring all the rest along. */
void os_tree_put_numa_node(struct tree_writer *out, uint32_t chip_id)
{
	tree_put_u32(out, "numa-node", chip_id);
}

TEST(a_machine_with_no_pci_device_has_no_pci_or_xive_call)
{
	build(FAKE_POWER9);
	start();
	assert_false(pci_is_present);
	assert_int_equal(call(CHECK_TOKEN, OPAL_PCI_RESET), 0);
	assert_int_equal(call(CHECK_TOKEN, OPAL_XIVE_RESET), 0);
	assert_int_equal(fake_xive_table(2), 0);
}

TEST(buses_are_numbered_depth_first_and_the_tree_nests_as_they_do)
{
	static uint64_t tree[1024];
	struct tree_writer out;
	int node;

	boot_with_devices(FAKE_POWER10);
	assert_memory_equal(root->config + 0x18, "\0\1\2", 3);
	assert_memory_equal(bridge->config + 0x18, "\1\2\2", 3);
	assert_null(pci_domain_at(1));

	tree_start(&out, tree, sizeof(tree));
	tree_begin_root(&out);
	os_tree_write_pci(&out, 7);
	assert_true(tree_finish(&out, &unit_why));
	assert_true(fdt_path_offset(tree, "/pciex/pci@0,0/device@0,7") > 0);
	node = fdt_path_offset(tree, "/pciex/pci@0,0/pci@0,1/device@3,0");
	assert_int_equal(load_be(fdt_getprop(tree, node, "reg", NULL), 4), 0x021800);
	/* Pin B in slot 3 arrives as INTA. */
	assert_int_equal(load_be(fdt_getprop(tree, node, "interrupts", NULL), 8),
			 (512ul + 504) << 32 | 1);
}

TEST(functions_beyond_a_limit_are_left_out_with_a_warning)
{
	struct fake_function *last;

	build(FAKE_POWER9);
	last = root;
	for (int i = 0; i < 20; i++)
		last = fake_pci_add(last, 0, true, 0);
	start();
	assert_int_equal(pci_domain_find(ID)->count, PCI_DEPTH_LIMIT);
	assert_true(fake_log_contains("left out"));

	build(FAKE_POWER9);
	for (int devfn = 0; devfn < 256; devfn++)
		fake_pci_add(root, devfn, devfn < 100, 0);
	start();
	assert_int_equal(root->config[0x1a], PCI_BUS_LIMIT - 1);
	assert_true(fake_log_contains("left out"));

	build(FAKE_POWER9);
	for (int devfn = 0; devfn < 256; devfn++)
		fake_pci_add(root, devfn, false, 0);
	start();
	assert_int_equal(pci_domain_find(ID)->count, PCI_FUNCTION_LIMIT);
}

TEST(a_controller_that_cannot_be_placed_leaves_the_machine_without_pci)
{
	build(FAKE_POWER9);
	fake_pci_add(root, 0, false, 0);
	fake_xscom_inject((struct scom_fault){ .outcome = SCOM_PARITY_ERROR, .reg = 0x5013012 });
	start();
	assert_int_equal(call(CHECK_TOKEN, OPAL_XIVE_RESET), 0);
	assert_true(fake_log_contains("no PCI: chip 0: cannot place the interrupt controller"));
}

TEST(configuration_space_is_little_endian_and_outputs_are_big_endian)
{
	boot_with_devices(FAKE_POWER9);
	assert_call(PCI_CONFIG_WRITE_WORD, ID, 0x218, 0x10, 0x11223344);
	assert_call(PCI_CONFIG_WRITE_BYTE, ID, 0x218, 0x11, 0xaa);
	assert_memory_equal(behind->config + 0x10, "\x44\xaa\x22\x11", 4);
	assert_call(PCI_CONFIG_READ_HALF_WORD, ID, 0x218, 0x12, OUT);
	assert_int_equal(output(0, 2), 0x1122);
	assert_call(PCI_CONFIG_READ_WORD, ID, 0x210, 0, OUT);
	assert_int_equal(output(0, 4), UINT32_MAX);
}

TEST(a_short_write_to_the_root_port_keeps_its_neighbours_and_clears_no_status)
{
	boot_with_devices(FAKE_POWER9);
	memcpy(root->config + 4, "\x01\x02\x10\x80", 4);
	assert_call(PCI_CONFIG_WRITE_BYTE, ID, 0, 4, 0x06);
	assert_memory_equal(root->config + 4, "\x06\x02\x10\x80", 4);
	assert_call(PCI_CONFIG_WRITE_HALF_WORD, ID, 0, 6, 0x8000);
	assert_call(PCI_CONFIG_READ_BYTE, ID, 0, 7, OUT);
	assert_int_equal(output(0, 1), 0);
}

static void write_to_the_disk(void)
{
	assert_call(PCI_CONFIG_WRITE_BYTE, ID, DISK, 0x20, 1);
}

TEST(a_write_that_another_call_interrupts_still_reaches_its_own_register)
{
	boot_with_devices(FAKE_POWER9);
	fake_pci_interruption = write_to_the_disk;
	assert_call(PCI_CONFIG_WRITE_BYTE, ID, 0x218, 0x10, 2);
	assert_int_equal(disk->config[0x20], 1);
	assert_int_equal(behind->config[0x10], 2);
}

TEST(a_reset_clears_the_devices_and_numbers_the_bridges_again)
{
	boot_with_devices(FAKE_POWER9);
	disk->config[0x10] = 1;
	assert_call(PCI_RESET, ID, OPAL_RESET_PHB_COMPLETE, 1);
	assert_int_equal(disk->config[0x10], 0);
	assert_memory_equal(bridge->config + 0x18, "\1\2\2", 3);
}

TEST(set_pe_covers_a_bus_a_slot_or_a_function_of_its_own_domain)
{
	boot_with_devices(FAKE_POWER9);
	assert_call(PCI_SET_PE, ID, 9, 0, 0, 0, 0, 1);
	assert_call(PCI_SET_PE, ID, 5, 0x200, 7, 0, 0, 1);
	assert_call(PCI_SET_PE, ID, 6, 0x218, 7, 1, 0, 1);
	assert_call(PCI_SET_PE, ID, 6, 0x219, 7, 1, 1, 0);
	assert_int_equal(pe_of(0x1ff), 9);
	assert_int_equal(pe_of(0x217), 5);
	assert_int_equal(pe_of(0x21f), 6);
	assert_int_equal(pe_of(0x219), 0);
	assert_int_equal(pe_of(0x300), 0);
	assert_int_equal(fake_pci_register(root, 0x208), IBM_BIT(0));
}

TEST(dma_windows_translate_bypass_and_close)
{
	boot_with_devices(FAKE_POWER9);
	assert_call(PCI_MAP_PE_DMA_WINDOW, ID, 3, 6, 2, PAGE, 0x2000, 0x10000);
	assert_call(PCI_MAP_PE_DMA_WINDOW_REAL, ID, 3, 7, 1ul << 59, 1ul << 32);
	assert_int_equal(fake_pci_table(root, 9, 6), PAGE << 4 | 1 << 13 | 2 << 8 | 5);
	assert_int_equal(fake_pci_table(root, 9, 7), 0x1000);
	assert_call(PCI_MAP_PE_DMA_WINDOW_REAL, ID, 3, 7, 1ul << 59, 0);
	assert_int_equal(fake_pci_table(root, 9, 7), 0);
	assert_call(PCI_RESET, ID, OPAL_RESET_PCI_IODA_TABLE, 1);
	assert_int_equal(fake_pci_table(root, 9, 6), 0);
}

TEST(a_message_has_its_number_in_its_address_and_data)
{
	boot_with_devices(FAKE_POWER9);
	assert_call(GET_MSI_64, ID, 0, 70, 1, OUT, OUT + 8);
	assert_int_equal(output(0, 8), 0x1000000000000400);
	assert_int_equal(output(8, 4), 6);
	assert_call(GET_MSI_32, ID, 0, 70, 1, OUT, OUT + 8);
	assert_int_equal(output(0, 4), 0xffff0400);
}

TEST(each_generation_gets_its_own_form_of_queue_and_route)
{
	static const struct {
		uint32_t pvr, route_table;
		uint64_t enables, first_words, page_word, target;
	} cases[] = {
		{ FAKE_POWER9, 0, 0x0006030203100448 + ((uint64_t)CHIP << 42), 0xe004000000400000,
		  0x20000, CHIP << 19 },
		{ FAKE_POWER11, 1, 0x0006030200030010 + ((uint64_t)CHIP << 44), 0x8600000000400000,
		  0x20004, CHIP << 24 },
	};

	for_each_item(c, cases) {
		uint64_t queue, route;

		boot_with_devices(c->pvr);
		queue = fake_xive_table(2) + 32ul * PIR;
		route = fake_xive_table(c->route_table) + 8ul * (MSI + 1);
		assert_int_equal(fake_mmio_peek(c->enables), UINT64_MAX);
		assert_call(XIVE_SET_QUEUE_INFO, PIR, 7, 0x20000, 16, 3);
		assert_call(XIVE_SET_IRQ_CONFIG, MSI + 1, PIR, 7, 42);
		assert_int_equal(fake_ram_load(queue), c->first_words);
		assert_int_equal(fake_ram_load(queue + 8), c->page_word);
		assert_int_equal(fake_ram_load(queue + 24),
				 (c->target | 0x80 | (PIR & 0x7f)) << 32 | 0x70000);
		assert_int_equal(fake_ram_load(route), IBM_BIT(0) | (uint64_t)PIR << 32 | 42);

		assert_call(XIVE_GET_QUEUE_INFO, PIR, 7, OUT, OUT + 8);
		assert_int_equal(output(0, 8), 0x20000);
		assert_int_equal(output(8, 8), 16);
		assert_call(XIVE_GET_IRQ_CONFIG, MSI + 1, OUT, OUT + 8);
		assert_int_equal(output(0, 8), PIR);
		assert_int_equal(output(8, 1), 7);

		assert_call(XIVE_SET_IRQ_CONFIG, MSI + 1, NO_THREAD, 0xff, 42);
		assert_int_equal(fake_ram_load(route), IBM_BIT(0) | 0x8000002a);
		assert_call(XIVE_RESET, 0);
		assert_int_equal(fake_other_device_load,
				 pci_domain_find(ID)->phb.interrupt_pages + 0x10d00);
		assert_int_equal(fake_ram_load(queue) | fake_ram_load(route), 0);
	}
}

TEST(a_message_can_be_triggered_again_and_a_wire_cannot)
{
	boot_with_devices(FAKE_POWER9);
	assert_call(XIVE_GET_IRQ_INFO, MSI + 503, OUT, OUT + 8, OUT + 16, 0, OUT + 24);
	assert_int_equal(output(0, 8), OPAL_XIVE_IRQ_TRIGGER_PAGE);
	assert_int_equal(output(16, 8), pci_domain_find(ID)->phb.interrupt_pages + (503 << 16));
	assert_int_equal(output(24, 4), CHIP);
	assert_call(XIVE_GET_IRQ_INFO, MSI + 504, OUT, OUT + 8, OUT + 16);
	assert_int_equal(output(0, 8), OPAL_XIVE_IRQ_LSI);
	assert_int_equal(output(16, 8), 0);
}

TEST(each_kernel_gets_one_block_of_virtual_processors_and_a_kvm_guest_none)
{
	boot_with_devices(FAKE_POWER9);
	assert_int_equal(call(XIVE_ALLOCATE_VP_BLOCK, 2), 0x10000);
	assert_call(XIVE_SET_VP_INFO, 0x10003);
	assert_int_equal(call(XIVE_SET_VP_INFO, 0x10004), OPAL_PARAMETER);
	assert_int_equal(call(XIVE_ALLOCATE_VP_BLOCK, 2), OPAL_RESOURCE);
	assert_call(XIVE_RESET, 1);
	assert_int_equal(call(XIVE_ALLOCATE_VP_BLOCK, 2), 0x10000);
}

TEST(a_pci_or_xive_call_with_one_bad_argument_is_refused_and_changes_nothing)
{
	static const uint64_t calls[][9] = {
		{ OPAL_PCI_CONFIG_READ_WORD, 0, DISK, 0, OUT }, /* the empty host bridge */
		{ OPAL_PCI_CONFIG_READ_WORD, ID, 0x10000, 0, OUT },
		{ OPAL_PCI_CONFIG_READ_WORD, ID, DISK, 2, OUT },
		{ OPAL_PCI_CONFIG_READ_BYTE, ID, DISK, 4096, OUT },
		{ OPAL_PCI_CONFIG_READ_WORD, ID, DISK, 0, FIRMWARE - 2 },
		{ OPAL_PCI_CONFIG_WRITE_BYTE, ID, DISK, 0, 0x100 },
		{ OPAL_PCI_SET_PE, ID, 256, DISK, 7, 0, 0, 1 },
		{ OPAL_PCI_SET_PE, ID, 1, DISK, 1, 0, 0, 1 },
		{ OPAL_PCI_SET_PE, ID, 1, DISK, 8, 0, 0, 1 },
		{ OPAL_PCI_SET_PE, ID, 1, DISK, 7, 0, 0, 2 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW, ID, 3, 8, 1, PAGE, 0x1000, 0x1000 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW, ID, 3, 6, 0, PAGE, 0x1000, 0x1000 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW, ID, 3, 6, 6, PAGE, 0x1000, 0x1000 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW, ID, 3, 6, 1, PAGE + 8, 0x1000, 0x1000 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW, ID, 3, 6, 1, FIRMWARE - 0x1000, 0x2000, 0x1000 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW, ID, 3, 6, 1, PAGE, 0x3000, 0x1000 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW, ID, 3, 6, 1, PAGE, 0x1000, 0x800 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW_REAL, ID, 3, 6, 1ul << 59, 1 },
		{ OPAL_PCI_MAP_PE_DMA_WINDOW_REAL, ID, 3, 7, 0, 1 },
		{ OPAL_GET_MSI_64, ID, 0, 504, 1, OUT, OUT + 8 },
		{ OPAL_GET_MSI_64, ID, 0, 503, 2, OUT, OUT + 8 },
		{ OPAL_GET_MSI_32, ID, 0, 0, 1, OUT, FIRMWARE },
		{ OPAL_PCI_RESET, ID, 7, 1 },
		{ OPAL_PCI_EEH_FREEZE_STATUS, ID, 0, OUT, 0 },
		{ OPAL_PCI_EEH_FREEZE_CLEAR, ID, 256 },
		{ OPAL_PCI_SET_PELTV, ID, 0, 256 },
		{ OPAL_PCI_TCE_KILL, ID, 3, 0 },
		{ OPAL_PCI_SET_PHB_MEM_WINDOW, ID, 2, 0, 0, 0, 1 },
		{ OPAL_XIVE_RESET, 2 },
		{ OPAL_XIVE_GET_IRQ_INFO, 511, OUT },
		{ OPAL_XIVE_GET_IRQ_INFO, 1024, OUT },
		{ OPAL_XIVE_GET_IRQ_INFO, MSI, OUT, 0, 0, 0, FIRMWARE },
		{ OPAL_XIVE_SET_IRQ_CONFIG, MSI, NO_THREAD, 7, 1 },
		{ OPAL_XIVE_SET_IRQ_CONFIG, MSI, PIR, 6, 1 },
		{ OPAL_XIVE_SET_IRQ_CONFIG, MSI, PIR, 7, 0x80000000 },
		{ OPAL_XIVE_SET_QUEUE_INFO, NO_THREAD, 7, PAGE, 12, 1 },
		{ OPAL_XIVE_SET_QUEUE_INFO, PIR, 7, FIRMWARE, 12, 1 },
		{ OPAL_XIVE_SET_QUEUE_INFO, PIR, 7, 0x21000, 16, 1 },
		{ OPAL_XIVE_SET_QUEUE_INFO, PIR, 7, PAGE, 13, 1 },
		{ OPAL_XIVE_ALLOCATE_IRQ, 15 },
		{ OPAL_XIVE_FREE_IRQ, MSI },
		{ OPAL_XIVE_ALLOCATE_VP_BLOCK, 64 },
		{ OPAL_XIVE_GET_VP_INFO, 0x10000, OUT },
	};
	static char before[XIVE_TABLES_END];
	const void *tables;

	boot_with_devices(FAKE_POWER9);
	tables = real_pointer(ALIGN_DOWN(fake_xive_table(2), sizeof(before)));
	memcpy(before, tables, sizeof(before));
	fake_pci_writes = 0;
	for_each_item(bad, calls)
		if (fake_opal_entry((*bad)[0], *bad + 1) != OPAL_PARAMETER)
			fail_msg("call %td was accepted", bad - calls);
	assert_int_equal(fake_pci_writes, 0);
	assert_int_equal(output(0, 8), 0);
	assert_memory_equal(before, tables, sizeof(before));
}
