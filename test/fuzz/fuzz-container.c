// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The container, through imc_choose_catalog(). Input: options, a processor, the start
 * of the IMCC table, then what follows the table. The target adds the table's
 * padding and the outer layers, which have targets of their own.
 */
#include "fake-machine.h"
#include "fuzz.h"
#include "host.h"
#include "imc.h"
#include "lib/ffs.h"
#include "lib/imcc.h"
#include "lib/xz.h"
#include "pack.h"
#include "published.h"

#define TABLE_START 44 /* the header and three entries */

enum {
	SIGNED = 1,
	WITH_ECC = 2,
	MEND_CRCS = 4,
	FILL_TABLE = 8
};

static struct timc_catalog *catalog;

/* The checksums of the xz stream's header, and of its first block's. */
static void mend_crcs(uint8_t *xz, size_t size)
{
	uint8_t *block = xz + LZMA_STREAM_HEADER_SIZE;
	size_t length;

	if (size <= LZMA_STREAM_HEADER_SIZE)
		return;
	store_le(xz + 8, 4, lzma_crc32(xz + 6, 2, 0));
	length = *block * 4ul;
	if (length && LZMA_STREAM_HEADER_SIZE + length + 4 <= size)
		store_le(block + length, 4, lzma_crc32(block, length, 0));
}

static GByteArray *take_container(struct input *input, unsigned int options)
{
	GByteArray *content = pack_pad(g_byte_array_new(), IMCC_TABLE_SIZE);

	if (options & FILL_TABLE)
		memset(content->data, 0xff, content->len);
	for (size_t i = 0; i < TABLE_START; i++)
		content->data[i] = take(input, 1);
	g_byte_array_append(content, input->bytes, input->size);
	if (options & MEND_CRCS)
		mend_crcs(content->data + IMCC_TABLE_SIZE, input->size);
	return pack_pad(content, ALIGN_UP(content->len, 8));
}

/* Unlike pack_flash(), this ends the flash where the content ends. */
static GByteArray *wrap(GByteArray *content, unsigned int options)
{
	g_autoptr(GByteArray) inner =
		options & SIGNED ? pack_signed(content) : g_byte_array_ref(content);
	g_autoptr(GByteArray) stored =
		options & WITH_ECC ? pack_ecc(inner) : g_byte_array_ref(inner);
	struct {
		struct ffs_header header;
		struct ffs_entry entry;
	} table = {
		{ .magic = to_be32(FFS_MAGIC),
		  .version = to_be32(FFS_VERSION),
		  .entry_size = to_be32(sizeof(table.entry)),
		  .entry_count = to_be32(1),
		  .block_size = to_be32(1) },
		{ .name = IMCC_PARTITION,
		  .first_block = to_be32(sizeof(table)),
		  .blocks = to_be32(stored->len),
		  .integrity = to_be32(options & WITH_ECC ? FFS_INTEGRITY_ECC : 0) },
	};
	GByteArray *flash = g_byte_array_new();

	table.header.checksum = to_be32(ffs_checksum(&table.header, sizeof(table.header)));
	table.entry.checksum = to_be32(ffs_checksum(&table.entry, sizeof(table.entry)));
	g_byte_array_append(flash, (const void *)&table, sizeof(table));
	return g_byte_array_append(flash, stored->data, stored->len);
}

static const uint8_t *find_entry(const uint8_t *table, uint32_t key)
{
	static const uint8_t end[12];

	for (const uint8_t *at = table + 8; at < table + TABLE_START && memcmp(at, end, 12) != 0;
	     at += 12)
		if (load_be(at, 4) == key)
			return at;
	return NULL;
}

/* A second reader. Returns the size of the blob under @key, or 0. */
static size_t unpack(const GByteArray *content, uint32_t key, uint8_t *blob)
{
	const uint8_t *table = content->data, *entry = find_entry(table, key);
	uint64_t memory = XZ_DICTIONARY_LIMIT + MIB;
	size_t start, end, size = 0;

	if (!entry ||
	    (memcmp(table, "IMCC\0\0\0\1", 8) != 0 && memcmp(table, "IMAC\0\0\0\1", 8) != 0))
		return 0;
	start = load_be(entry + 4, 4);
	end = start + load_be(entry + 8, 4);
	if (start < 4096 || end > content->len ||
	    lzma_stream_buffer_decode(&memory, 0, NULL, table, &start, end, blob, &size,
				      IMC_CATALOG_SIZE_LIMIT) != LZMA_OK)
		return 0;
	return size;
}

/* The catalog's names point into the blob that the firmware unpacked, so they lead to it. */
static bool is_parsed_from(const uint8_t *blob, size_t size)
{
	static struct timc_catalog again;
	struct reason why;

	return timc_catalog_parse(&again, blob, size, &why) &&
	       !memcmp(catalog->units->node - (again.units->node - (const char *)blob), blob, size);
}

static void require_same_reading(const GByteArray *content, uint32_t pvr)
{
	static _Alignas(8) uint8_t blob[IMC_CATALOG_SIZE_LIMIT];
	uint32_t key = pvr & 0xffff0f00;
	bool borrows = key == 0x00820200 && !find_entry(content->data, key);
	size_t size = unpack(content, borrows ? 0x00800200 : key, blob);

	if (catalog->origin.from_flash) {
		REQUIRE(size && is_parsed_from(blob, size));
		REQUIRE(!catalog->origin.corrected_bits);
		REQUIRE(borrows == !!catalog->origin.borrowed_from);
		return;
	}
	require_reason(&catalog->origin.fallback);
	REQUIRE(g_str_has_prefix(catalog->origin.fallback.text, "device tree: ") || !size);
}

void fuzz_one(struct input *input)
{
	unsigned int options = take(input, 1);
	uint32_t pvr = take_pvr(input);
	g_autoptr(GByteArray) content = take_container(input, options);
	g_autoptr(GByteArray) image = wrap(content, options);
	struct flash flash = flash_of(image->data, image->len);
	static uint32_t machine_pvr;

	/* Loading changes nothing in the machine. */
	if (machine_pvr != pvr) {
		fake_machine_build(&(struct fake_machine){ .pvr = pvr, .cores = 1 });
		REQUIRE(host_start_imc());
		machine_pvr = pvr;
	}
	catalog = imc_choose_catalog(&flash, NULL);
	REQUIRE(catalog->unit_count);
	/* With a signed header of the input's own, the table lies further on. */
	if (load_be(content->data, 4) != SIGNED_HEADER_MAGIC)
		require_same_reading(content, pvr);
	if (catalog->origin.from_flash)
		require_safe_graft(catalog);
}

static void save_container(uint8_t options, uint8_t processor, lzma_check check)
{
	const void *blob = sample_catalog();
	g_autoptr(GByteArray) image = pack_xz(blob, fdt_totalsize(blob), 0, check);
	struct pack_entry entries[] = { { IMCC_KEY(FAKE_POWER10), image },
					{ IMCC_KEY(FAKE_POWER9), image } };
	g_autoptr(GByteArray) container = pack_container(entries, ARRAY_SIZE(entries));
	struct imcc_entry *table = (void *)(container->data + sizeof(struct imcc_header));
	uint8_t head[2 + TABLE_START] = { options, processor };

	table[0].size = table[1].size = to_be32(image->len);
	memcpy(head + 2, container->data, TABLE_START);
	save_seed(head, sizeof(head), image->data, image->len);
}

void make_seeds(void)
{
	/* Without a check, a damaged stream can unpack to a damaged catalog. */
	save_container(MEND_CRCS, 0, LZMA_CHECK_NONE);
	save_container(SIGNED, 0, LZMA_CHECK_CRC32);
	save_container(SIGNED | WITH_ECC, 0, LZMA_CHECK_CRC64);
	save_container(WITH_ECC | MEND_CRCS, 0, LZMA_CHECK_SHA256);
	/* take_pvr() makes this a Power11, which borrows POWER10's entry. */
	save_container(MEND_CRCS, 4, LZMA_CHECK_NONE);
}
