// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The payload's ELF headers. Input: the file. */
#include <elf.h>

#include "fuzz.h"
#include "lib/elf.h"

#define LINKED_AT 0xc000000000000000ul

struct sample {
	Elf64_Ehdr header;
	Elf64_Phdr segments[2];
	Elf64_Shdr section;
	uint32_t code[4];
	uint64_t descriptor;
};

#define PLACE(type, member)	 offsetof(type, member), sizeof(((type *)0)->member)
#define SET(file, member, value) set(file, PLACE(struct sample, member), value)

static uint64_t get(const uint8_t *file, uint64_t base, size_t at, size_t width)
{
	return file[EI_DATA] == ELFDATA2MSB ? load_be(file + base + at, width)
					    : load_le(file + base + at, width);
}

static bool is_code(const uint8_t *file, size_t size, uint64_t offset)
{
	uint64_t at = get(file, 0, PLACE(Elf64_Ehdr, e_phoff));
	uint64_t count = get(file, 0, PLACE(Elf64_Ehdr, e_phnum));

	for (; count--; at += sizeof(Elf64_Phdr)) {
		__uint128_t start = get(file, at, PLACE(Elf64_Phdr, p_offset));
		__uint128_t end = start + get(file, at, PLACE(Elf64_Phdr, p_filesz));

		if (get(file, at, PLACE(Elf64_Phdr, p_type)) == PT_LOAD &&
		    get(file, at, PLACE(Elf64_Phdr, p_flags)) & PF_X && start <= offset &&
		    offset + 4 <= end && end <= size)
			return true;
	}
	return false;
}

void fuzz_one(struct input *input)
{
	struct reason why = { "" };
	uint64_t offset;

	if (!elf_find_entry(input->bytes, input->size, &offset, &why)) {
		require_reason(&why);
		return;
	}
	REQUIRE(!memcmp(input->bytes, "\177ELF\2", 5));
	REQUIRE(get(input->bytes, 0, PLACE(Elf64_Ehdr, e_machine)) == EM_PPC64);
	REQUIRE(offset < input->size && offset % 4 == 0);
	REQUIRE(is_code(input->bytes, input->size, offset));
}

static void set(struct sample *file, size_t at, size_t width, uint64_t value)
{
	if (file->header.e_ident[EI_DATA] == ELFDATA2MSB)
		store_be((char *)file + at, width, value);
	else
		store_le((char *)file + at, width, value);
}

static void save_sample(uint8_t order, size_t entry)
{
	struct sample file = { .header.e_ident = { 0x7f, 'E', 'L', 'F', ELFCLASS64, order } };
	uint64_t entry_address = LINKED_AT + entry, offset;
	struct reason why;

	SET(&file, header.e_type, ET_EXEC);
	SET(&file, header.e_machine, EM_PPC64);
	SET(&file, header.e_entry, entry_address);
	SET(&file, header.e_phoff, offsetof(struct sample, segments));
	SET(&file, header.e_phentsize, sizeof(Elf64_Phdr));
	SET(&file, header.e_phnum, 2);
	SET(&file, header.e_shoff, offsetof(struct sample, section));
	SET(&file, header.e_shentsize, sizeof(Elf64_Shdr));
	SET(&file, header.e_shnum, 1);
	SET(&file, segments[1].p_type, PT_LOAD);
	SET(&file, segments[1].p_flags, PF_R | PF_X);
	SET(&file, segments[1].p_vaddr, LINKED_AT);
	SET(&file, segments[1].p_filesz, sizeof(file));
	SET(&file, section.sh_flags, SHF_ALLOC);
	SET(&file, section.sh_addr, LINKED_AT + offsetof(struct sample, descriptor));
	SET(&file, section.sh_size, sizeof(file.descriptor));
	SET(&file, descriptor, LINKED_AT + offsetof(struct sample, code));

	REQUIRE(elf_find_entry(&file, sizeof(file), &offset, &why));
	REQUIRE(offset == offsetof(struct sample, code));
	save_seed("", 0, &file, sizeof(file));
}

void make_seeds(void)
{
	for (uint8_t order = ELFDATA2LSB; order <= ELFDATA2MSB; order++) {
		save_sample(order, offsetof(struct sample, code));
		save_sample(order, offsetof(struct sample, descriptor));
	}
}
