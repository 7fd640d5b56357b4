// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A catalog's way out of the flash, with each layer sound and damaged. */
#include "catalog-rig.h"
#include "fake-processor.h"
#include "imc.h"
#include "lib/ffs.h"
#include "lib/xz.h"
#include "pack.h"

#define KEY	    0x004e0200
#define POWER10_KEY 0x00800200
#define POWER11_KEY 0x00820200

/* Places in a packed flash; those in the partition hold without ECC. */
#define ENTRY (48 + 128)
#define TABLE 0x1000
#define IMAGE 0x2000

#define WITH_ECC(offset) (TABLE + (offset) / 8 * 9 + (offset) % 8)

static struct timc_catalog *catalog;
static GByteArray *image, *pnor;
static size_t bytes_read;

static void replace(GByteArray **bytes, GByteArray *with)
{
	if (*bytes)
		g_byte_array_unref(*bytes);
	*bytes = with;
}

/* The last of @entries has our key. */
static void pack_image(size_t entries, bool is_signed, bool with_ecc)
{
	struct pack_entry table[340];

	for (size_t i = 0; i < entries; i++)
		table[i] = (struct pack_entry){ KEY + entries - 1 - i, image };
	replace(&pnor, pack_container(table, entries));
	if (is_signed)
		replace(&pnor, pack_signed(pnor));
	replace(&pnor, pack_flash(pnor, with_ecc));
}

static void pack_blob(size_t size, bool with_ecc)
{
	replace(&image, pack_xz(blob, size, 0, LZMA_CHECK_CRC32));
	pack_image(1, false, with_ecc);
}

static void pack_sample(bool with_ecc)
{
	build_sample();
	fdt_pack(blob);
	pack_blob(fdt_totalsize(blob), with_ecc);
}

/* Keeps the FFS checksums right. */
static void poke(size_t at, uint32_t value)
{
	uint8_t *bytes = pnor->data;

	store_be(bytes + at, 4, value);
	store_be(bytes + 44, 4, ffs_checksum(bytes, 44));
	store_be(bytes + ENTRY + 124, 4, ffs_checksum(bytes + ENTRY, 124));
}

static bool read_pnor(const struct flash *flash, uint64_t offset, void *to, size_t size,
		      struct reason *why)
{
	(void)why;
	assert_true(offset <= flash->size && size <= flash->size - offset);
	memcpy(to, pnor->data + offset, size);
	bytes_read += size;
	return true;
}

static void boot_from(const struct flash *flash, uint32_t pvr)
{
	build_machine(pvr, 1 | 1 << CHIP, UINT64_MAX);
	assert_true(host_start_imc());
	bytes_read = 0;
	catalog = imc_choose_catalog(flash, &(struct reason){ "HIOMAP: no answer" });
	write_tree(catalog);
	assert_int_equal(fake_log_count(LOG_LEVEL_ERROR), 0);
}

static void boot_on(uint32_t pvr)
{
	boot_from(&(struct flash){ .size = pnor->len, .read = read_pnor }, pvr);
}

static void assert_loads(void)
{
	boot_on(FAKE_POWER9);
	if (!catalog->origin.from_flash)
		fail_msg("%s", catalog->origin.fallback.text);
	assert_string_equal(text_at("/imc", "catalog-source"), "flash");
	assert_units(SAMPLE_UNITS);
}

static void assert_built_in(const char *start, unsigned long warnings)
{
	g_autofree char *line = g_strconcat("imc: using the built-in catalog: ", start, NULL);

	assert_string_equal(text_at("/imc", "catalog-source"), "built-in");
	if (!g_str_has_prefix(text_at("/imc", "fallback-reason"), start))
		assert_string_equal(text_at("/imc", "fallback-reason"), start);
	assert_units(
		processor_version() >> 16 == FAKE_POWER9 >> 16
			? "mcs01 mcs23 mba0 mba1 mba2 mba3 mba4 mba5 mba6 mba7 powerbus0 core thread trace"
			: "mcs01 mcs23 pau core thread trace");
	assert_true(fake_log_contains(line));
	assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), warnings);
	/* The other line counts the units. */
	assert_int_equal(fake_log_count(LOG_LEVEL_INFO), 2);
}

static void assert_falls_back(const char *start)
{
	boot_on(FAKE_POWER9);
	assert_built_in(start, 1);
}

static uint32_t corrected_bits(void)
{
	return cell(fdt_path_offset(tree, "/imc"), "corrected-bits");
}

TEST(only_the_bytes_needed_are_read_with_or_without_ecc_or_a_signed_header)
{
	pack_sample(false);
	for (int form = 0; form < 4; form++) {
		pack_image(1, form & 1, form & 2);
		assert_loads();
		assert_in_range(bytes_read, image->len, image->len + 700);
		assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 0);
		assert_int_equal(corrected_bits(), 0);
	}
}

TEST(every_xz_level_and_check_unpacks)
{
	static const lzma_check checks[] = { LZMA_CHECK_NONE, LZMA_CHECK_CRC32, LZMA_CHECK_CRC64 };

	pack_sample(false);
	for (unsigned int level = 0; level <= 9; level++) {
		for_each_item(check, checks) {
			replace(&image, pack_xz(blob, fdt_totalsize(blob), level, *check));
			pack_image(1, false, false);
			assert_loads();
		}
	}
}

TEST(the_old_tag_and_the_last_of_340_entries_that_share_an_image_are_found)
{
	pack_sample(false);
	pack_image(340, false, false);
	memcpy(pnor->data + TABLE, "IMAC", 4);
	assert_loads();

	/* What follows a full table is no entry. */
	poke(TABLE + 8 + 339 * 12, 1);
	poke(TABLE + 8 + 340 * 12, KEY);
	boot_on(FAKE_POWER9);
	assert_built_in("IMCC: there is no catalog", 0);
}

TEST(the_key_leaves_out_the_minor_revision_and_the_kind_of_chip)
{
	static const uint32_t same[] = { 0x004e1203, 0x004e0202, 0x004e2200 };

	pack_sample(false);
	for_each_item(pvr, same) {
		boot_on(*pvr);
		assert_true(catalog->origin.from_flash);
	}
	boot_on(0x004e1100);
	assert_false(catalog->origin.from_flash);
}

TEST(a_missing_catalog_is_one_line_that_says_why_and_no_error)
{
	pack_sample(false);
	boot_on(FAKE_POWER10);
	assert_built_in("IMCC: there is no catalog for processor 0x00800200", 0);
	poke(ENTRY + 8, 0x4c4f4732); /* IMA_CATALOG2 */
	boot_on(FAKE_POWER9);
	assert_built_in("FFS: there is no IMA_CATALOG", 0);
	memset(pnor->data, 0xff, pnor->len);
	boot_on(FAKE_POWER9);
	assert_built_in("FFS: the flash is blank", 0);
}

/* Packs the sample under each key, with its place from 1 as its version. */
static void pack_keys(const uint32_t *keys, size_t count, bool with_ecc)
{
	struct pack_entry table[4] = { 0 };

	for (size_t i = 0; i < count; i++) {
		build_sample();
		set_cell("/", "version-id", i + 1);
		fdt_pack(blob);
		table[i] = (struct pack_entry){ keys[i], pack_xz(blob, fdt_totalsize(blob), 0,
								 LZMA_CHECK_CRC32) };
	}
	replace(&pnor, pack_container(table, count));
	replace(&pnor, pack_flash(pnor, with_ecc));
	for (size_t i = 0; i < count; i++)
		g_byte_array_unref((GByteArray *)table[i].image);
}

static bool reports_borrowing(void)
{
	return fdt_getprop(tree, fdt_path_offset(tree, "/imc"), "catalog-borrowed-from", NULL);
}

TEST(a_power11_without_a_catalog_borrows_the_first_power10_one_and_says_so)
{
	static const uint32_t pvrs[] = { FAKE_POWER11, FAKE_POWER11_FUSED, 0x00821100 };

	pack_keys((uint32_t[]){ KEY, POWER10_KEY, POWER10_KEY }, 3, false);
	for_each_item(pvr, pvrs) {
		boot_on(*pvr);
		assert_int_equal(catalog->version, 2);
		assert_string_equal(text_at("/imc", "catalog-source"), "flash");
		assert_string_equal(text_at("/imc", "catalog-borrowed-from"), "POWER10");
		assert_true(fake_log_contains(
			"it is POWER10's, as the flash has none for this Power11"));
		assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 0);
	}
	boot_on(FAKE_POWER10);
	assert_false(reports_borrowing());
}

TEST(a_power11_prefers_its_own_catalog_to_an_earlier_power10_one)
{
	pack_keys((uint32_t[]){ POWER10_KEY, POWER11_KEY }, 2, false);
	boot_on(FAKE_POWER11);
	assert_int_equal(catalog->version, 2);
	assert_false(reports_borrowing());
}

TEST(a_damaged_power11_catalog_is_reported_and_not_hidden_by_borrowing)
{
	pack_keys((uint32_t[]){ POWER11_KEY, POWER10_KEY }, 2, false);
	pnor->data[IMAGE + 40] ^= 1;
	boot_on(FAKE_POWER11);
	assert_built_in("xz: ", 1);
	assert_false(reports_borrowing());
}

TEST(a_power11_borrows_nothing_from_a_table_that_it_cannot_read_to_the_end)
{
	pack_keys((uint32_t[]){ POWER10_KEY, KEY, POWER11_KEY }, 3, true);
	pnor->data[WITH_ECC(8 + 2 * 12)] ^= 0x11;
	boot_on(FAKE_POWER11);
	assert_built_in("ECC: ", 1);
}

TEST(a_flipped_bit_in_the_table_counts_once_when_a_catalog_is_borrowed)
{
	pack_keys((uint32_t[]){ KEY, POWER10_KEY }, 2, true);
	pnor->data[WITH_ECC(8)] ^= 1;
	boot_on(FAKE_POWER11);
	assert_true(reports_borrowing());
	assert_int_equal(corrected_bits(), 1);
}

TEST(a_power11_with_nothing_to_borrow_names_both_keys)
{
	pack_sample(false);
	boot_on(FAKE_POWER11);
	assert_built_in("IMCC: there is no catalog for processor 0x00820200 or 0x00800200", 0);
}

TEST(a_power10_borrows_neither_a_power11_catalog_nor_one_with_key_zero)
{
	pack_keys((uint32_t[]){ POWER11_KEY, 0 }, 2, false);
	boot_on(FAKE_POWER10);
	assert_built_in("IMCC: there is no catalog", 0);
}

TEST(an_unreachable_flash_falls_back_with_its_reason)
{
	boot_from(NULL, FAKE_POWER9);
	assert_built_in("HIOMAP: no answer", 1);
}

TEST(a_bad_field_falls_back_with_one_line_that_names_the_layer)
{
	static const struct {
		size_t at;
		uint32_t value;
		const char *reason;
	} faults[] = {
		{ 0, 0, "FFS: bad magic" },
		{ 4, 2, "FFS: unknown version" },
		{ 12, 0, "FFS: entries of 0" },
		{ 16, 1025, "FFS: 1025 entries" },
		{ 16, UINT32_MAX, "FFS: 4294967295 entries" },
		{ 20, 0, "FFS: blocks of 0" },
		{ 20, 0x80000000, "FFS: IMA_CATALOG" },
		{ ENTRY + 16, 0x100001, "FFS: IMA_CATALOG" },
		{ ENTRY + 20, UINT32_MAX, "FFS: IMA_CATALOG" },
		{ ENTRY + 20, 0, "IMCC: 0 bytes" },
		{ ENTRY + 60, 0x8000, "ECC: " },
		{ TABLE, 0, "IMCC: bad tag" },
		{ TABLE, 0x17082011, "IMCC: bad tag 0xfd377a58 after the signed" },
		{ TABLE + 4, 2, "IMCC: unknown version" },
		{ TABLE + 12, 0xfff, "IMCC: the image" },
		{ TABLE + 12, 0xfffff000, "IMCC: the image" },
		{ TABLE + 16, 0x3f001, "IMCC: the image" },
		{ TABLE + 16, UINT32_MAX, "IMCC: the image" },
		{ IMAGE, 0, "xz: not an xz stream" },
		{ IMAGE + 100, 0x55aa55aa, "xz: the data is corrupt" },
	};

	for_each_item(fault, faults) {
		pack_sample(false);
		poke(fault->at, fault->value);
		assert_falls_back(fault->reason);
	}
}

TEST(fields_at_their_limits_and_damage_to_other_entries_do_no_harm)
{
	pack_sample(false);
	poke(16, 1024);
	poke(ENTRY + 40, 0); /* "bytes used" */
	poke(TABLE + 16, 0x3f000);
	pnor->data[48 + 20] ^= 1;
	assert_loads();
}

TEST(an_image_may_be_two_mib_with_its_padding_and_no_more)
{
	pack_sample(false);
	pack_pad(image, 2 * MIB);
	pack_image(1, false, false);
	assert_loads();
	assert_true(bytes_read < 2 * KIB);
	poke(TABLE + 16, 2 * MIB + 1);
	assert_falls_back("IMCC: an image of 2097153 bytes");
}

static void flip_each(size_t from, size_t to, uint8_t bits, const char *layer)
{
	for (size_t at = from; at < to; at++) {
		pnor->data[at] ^= bits;
		assert_falls_back(layer);
		pnor->data[at] ^= bits;
	}
}

TEST(damage_to_any_byte_of_a_layer_names_that_layer)
{
	pack_sample(false);
	flip_each(0, 48, 0x10, "FFS: ");
	flip_each(ENTRY + 16, ENTRY + 128, 0x10, "FFS: ");
	flip_each(TABLE, TABLE + 8, 0x10, "IMCC: ");
	flip_each(IMAGE, IMAGE + image->len, 0x10, "xz: ");

	pack_sample(true);
	flip_each(TABLE, WITH_ECC(24), 0x11, "ECC: ");
	flip_each(WITH_ECC(0x1000), WITH_ECC(0x1000 + image->len), 0x11, "ECC: ");
}

TEST(a_flipped_bit_is_corrected_reported_and_counted_once)
{
	pack_sample(true);
	pack_image(4, false, true);
	for (size_t word = 0; word < 7; word++)
		pnor->data[WITH_ECC(8 * word) + word] ^= 4;
	pnor->data[WITH_ECC(0x1000) + 8] ^= 1;
	pnor->data[WITH_ECC(0x1000 + image->len - 1)] ^= 1;
	assert_loads();
	assert_int_equal(corrected_bits(), 9);
	assert_true(fake_log_contains("flipped bits: 9"));
}

TEST(erased_flash_right_after_the_stream_does_not_matter)
{
	size_t end;

	pack_sample(true);
	end = WITH_ECC(0x1000 + ALIGN_UP(image->len, 8));
	memset(pnor->data + end, 0xff, pnor->len - end);
	pnor->data[end - 9] ^= 1;
	pnor->data[end - 18] ^= 1;
	assert_loads();
	assert_int_equal(corrected_bits(), 2);
}

TEST(a_stream_or_flash_cut_anywhere_falls_back)
{
	pack_sample(false);
	for (uint32_t size = 0; size < image->len; size++) {
		poke(TABLE + 16, size);
		assert_falls_back("xz: the stream is cut short");
	}
	poke(TABLE + 16, image->len);
	assert_loads();

	g_byte_array_set_size(pnor, IMAGE);
	assert_falls_back("FFS: IMA_CATALOG");
	g_byte_array_set_size(pnor, ENTRY);
	assert_falls_back("FFS: the table");
	g_byte_array_set_size(pnor, 47);
	assert_falls_back("flash: ");
}

TEST(two_mib_unpack_and_a_bomb_is_stopped_there)
{
	build_sample();
	pack_blob(2 * MIB, false);
	assert_loads();
	pack_blob(2 * MIB + 1, false);
	assert_falls_back("xz: it unpacks to more than");
	pack_blob(sizeof(blob), false);
	assert_falls_back("xz: it unpacks to more than");
}

TEST(a_dictionary_past_64_mib_is_refused)
{
	uint8_t *header, *filter;
	size_t size;

	pack_sample(false);
	header = pnor->data + IMAGE + 12;
	size = 4ul * header[0];
	filter = memmem(header, size, "\x21\x01", 2);
	assert_non_null(filter);
	filter[2] = 29; /* 96 MiB, the next step */
	store_le(header + size, 4, lzma_crc32(header, size, 0));
	assert_falls_back("xz: it needs a dictionary");
}

TEST(an_unusable_device_tree_falls_back)
{
	struct tree_writer out;

	build_sample();
	pack_blob(0, false);
	assert_falls_back("device tree: ");
	pack_blob(fdt_totalsize(blob) - 1, false);
	assert_falls_back("device tree: ");

	/* The first property's length, which could send libfdt in circles. */
	store_be((char *)blob + fdt_off_dt_struct(blob) + 12, 4, 0xfffffff4);
	pack_blob(fdt_totalsize(blob), false);
	assert_falls_back("device tree: the property");

	catalog_begin(&out, blob, 4 * KIB);
	catalog_add_unit(&out, "core@18", 1);
	finish_blob(&out);
	pack_blob(fdt_totalsize(blob), false);
	assert_falls_back("device tree: no unit is valid");
}

TEST(a_faulty_unit_is_logged_and_the_rest_still_comes_from_flash)
{
	build_sample();
	set_cell("/nx", "events", 9);
	pack_blob(fdt_totalsize(blob), true);
	boot_on(FAKE_POWER9);
	assert_units("mcs01 core thread trace");
	assert_true(fake_log_contains("dropped nx@3f8: dangling"));
	assert_int_equal(fake_log_count(LOG_LEVEL_WARNING), 1);
}
