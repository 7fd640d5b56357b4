// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Checks a payload's ELF headers and finds its entry point. Nothing is loaded. */
#include "lib/elf.h"

#include <elf.h>
#include <string.h>

#include "lib/byte-order.h"

#define HEADER_COUNT_LIMIT 1024
#define INSTRUCTION_SIZE   4
#define ELF_V2		   2

struct elf {
	const uint8_t *bytes;
	size_t size;
	bool big_endian;
};

static uint64_t load(const struct elf *elf, uint64_t offset, size_t width)
{
	return elf->big_endian ? load_be(elf->bytes + offset, width)
			       : load_le(elf->bytes + offset, width);
}

/* Reads a member of the structure at @offset. The caller has checked that it is in the file. */
#define FIELD(elf, offset, type, member) \
	load(elf, (offset) + offsetof(type, member), sizeof(((type *)0)->member))
#define HEADER(elf, member) FIELD(elf, 0, Elf64_Ehdr, member)

static bool fits(const struct elf *elf, uint64_t offset, uint64_t size)
{
	return offset <= elf->size && size <= elf->size - offset;
}

static bool check_header(struct elf *elf, struct reason *why)
{
	const uint8_t *ident = elf->bytes;
	uint64_t type, count;

	if (!fits(elf, 0, sizeof(Elf64_Ehdr)) || memcmp(ident, ELFMAG, SELFMAG) != 0)
		return refuse(why, "missing, or not an ELF file");
	if (ident[EI_CLASS] != ELFCLASS64)
		return refuse(why, "not a 64-bit ELF file");
	if (ident[EI_DATA] != ELFDATA2LSB && ident[EI_DATA] != ELFDATA2MSB)
		return refuse(why, "unknown ELF byte order %u", ident[EI_DATA]);
	elf->big_endian = ident[EI_DATA] == ELFDATA2MSB;

	if (HEADER(elf, e_machine) != EM_PPC64)
		return refuse(why, "built for ELF machine %lu, not 64-bit POWER",
			      HEADER(elf, e_machine));
	type = HEADER(elf, e_type);
	if (type != ET_EXEC && type != ET_DYN)
		return refuse(why, "ELF type %lu is not an executable", type);

	count = HEADER(elf, e_phnum);
	if (HEADER(elf, e_phentsize) != sizeof(Elf64_Phdr) || count > HEADER_COUNT_LIMIT ||
	    !fits(elf, HEADER(elf, e_phoff), count * sizeof(Elf64_Phdr)))
		return refuse(why, "bad ELF program header table");
	return true;
}

/* Finds @size bytes at @address, in a loaded segment that has all @flags. */
static bool locate(const struct elf *elf, uint64_t address, uint64_t size, uint64_t flags,
		   uint64_t *offset)
{
	for (uint64_t i = 0; i < HEADER(elf, e_phnum); i++) {
		uint64_t at = HEADER(elf, e_phoff) + i * sizeof(Elf64_Phdr);
		uint64_t start = FIELD(elf, at, Elf64_Phdr, p_offset);
		uint64_t length = FIELD(elf, at, Elf64_Phdr, p_filesz);
		uint64_t into = address - FIELD(elf, at, Elf64_Phdr, p_vaddr);

		if (FIELD(elf, at, Elf64_Phdr, p_type) == PT_LOAD &&
		    (FIELD(elf, at, Elf64_Phdr, p_flags) & flags) == flags &&
		    fits(elf, start, length) && into < length && size <= length - into) {
			*offset = start + into;
			return true;
		}
	}
	return false;
}

/*
 * In version 1 of POWER's ELF ABI, e_entry may point to a function descriptor, which holds the
 * address of the code. Only the section table can tell, since descriptors and code may share a
 * segment.
 */
static bool is_descriptor(const struct elf *elf, uint64_t address)
{
	uint64_t count = HEADER(elf, e_shnum), table = HEADER(elf, e_shoff);

	if ((HEADER(elf, e_flags) & EF_PPC64_ABI) == ELF_V2 ||
	    HEADER(elf, e_shentsize) != sizeof(Elf64_Shdr) || count > HEADER_COUNT_LIMIT ||
	    !fits(elf, table, count * sizeof(Elf64_Shdr)))
		return false;

	for (uint64_t i = 0; i < count; i++) {
		uint64_t at = table + i * sizeof(Elf64_Shdr);
		uint64_t flags = FIELD(elf, at, Elf64_Shdr, sh_flags);

		if ((flags & SHF_ALLOC) && address - FIELD(elf, at, Elf64_Shdr, sh_addr) <
						   FIELD(elf, at, Elf64_Shdr, sh_size))
			return !(flags & SHF_EXECINSTR);
	}
	return false;
}

bool elf_find_entry(const void *file, size_t size, uint64_t *offset, struct reason *why)
{
	struct elf elf = { .bytes = file, .size = size };
	uint64_t entry;

	if (!check_header(&elf, why))
		return false;

	entry = HEADER(&elf, e_entry);
	if (is_descriptor(&elf, entry) && locate(&elf, entry, sizeof(entry), 0, offset))
		entry = load(&elf, *offset, sizeof(entry));

	if (!locate(&elf, entry, INSTRUCTION_SIZE, PF_X, offset))
		return refuse(why, "entry point 0x%lx is in no executable segment", entry);
	if (*offset % INSTRUCTION_SIZE)
		return refuse(why, "entry point 0x%lx is not aligned", entry);
	return true;
}
