// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Finding a payload's entry point, in files of both byte orders. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "lib/byte-order.h"
#include "lib/elf.h"
#include "unit.h"

#define LINKED_AT 0xc000000000000000ul
#define CODE	  0x100 /* where in the file its one segment begins */

static struct file {
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	Elf64_Shdr section;
	char gap[CODE - sizeof(Elf64_Ehdr) - sizeof(Elf64_Phdr) - sizeof(Elf64_Shdr)];
	uint32_t code[8];
	uint64_t descriptor;
} file;
static uint64_t entry;

#define PLACE(member)	   offsetof(struct file, member), sizeof(file.member)
#define SET(member, value) set(PLACE(member), value)

static const uint8_t orders[] = { ELFDATA2LSB, ELFDATA2MSB };

static void set(size_t offset, size_t width, uint64_t value)
{
	if (file.header.e_ident[EI_DATA] == ELFDATA2MSB)
		store_be((char *)&file + offset, width, value);
	else
		store_le((char *)&file + offset, width, value);
}

static void make_file(uint8_t order)
{
	file = (struct file){ .header.e_ident = { 0x7f, 'E', 'L', 'F', ELFCLASS64, order } };
	SET(header.e_type, ET_DYN);
	SET(header.e_machine, EM_PPC64);
	SET(header.e_entry, LINKED_AT + 8);
	SET(header.e_phoff, offsetof(struct file, segment));
	SET(header.e_phentsize, sizeof(Elf64_Phdr));
	SET(header.e_phnum, 1);
	SET(segment.p_type, PT_LOAD);
	SET(segment.p_flags, PF_R | PF_X);
	SET(segment.p_offset, CODE);
	SET(segment.p_vaddr, LINKED_AT);
	SET(segment.p_filesz, sizeof(file) - CODE);
}

/* On a copy of exactly @size bytes, so that ASan sees a read past the end. */
static bool find_entry(size_t size)
{
	void *copy = memcpy(malloc(size), &file, size);
	bool found = elf_find_entry(copy, size, &entry, &unit_why);

	free(copy);
	return found;
}

TEST(the_entry_is_an_offset_in_the_file_and_a_cut_file_has_none)
{
	for_each_item(order, orders) {
		make_file(*order);
		assert_true(find_entry(sizeof(file)));
		assert_int_equal(entry, CODE + 8);
		for (size_t size = 1; size < sizeof(file); size++)
			assert_false(find_entry(size));
	}
}

TEST(a_function_descriptor_is_followed_in_the_old_abi_only)
{
	const uint64_t descriptor = LINKED_AT + sizeof(file.code);

	make_file(ELFDATA2MSB);
	SET(header.e_entry, descriptor);
	SET(header.e_shoff, offsetof(struct file, section));
	SET(header.e_shentsize, sizeof(Elf64_Shdr));
	SET(header.e_shnum, 1);
	SET(section.sh_flags, SHF_ALLOC);
	SET(section.sh_addr, descriptor);
	SET(section.sh_size, 8);
	SET(descriptor, LINKED_AT + 4);
	assert_true(find_entry(sizeof(file)));
	assert_int_equal(entry, CODE + 4);

	SET(descriptor, 0);
	assert_refused(find_entry(sizeof(file)), "entry point 0x0");
	SET(header.e_flags, 2);
	assert_true(find_entry(sizeof(file)));
	assert_int_equal(entry, offsetof(struct file, descriptor));
}

TEST(each_bad_field_is_refused_with_its_reason)
{
	static const struct {
		size_t offset, width;
		uint64_t value;
		const char *words;
	} cases[] = {
		{ EI_MAG0, 1, 0, "not an ELF" },
		{ EI_CLASS, 1, ELFCLASS32, "64-bit" },
		{ EI_DATA, 1, 3, "byte order" },
		{ PLACE(header.e_machine), EM_X86_64, "machine 62" },
		{ PLACE(header.e_type), ET_REL, "not an executable" },
		{ PLACE(header.e_phentsize), 8, "program header" },
		{ PLACE(header.e_phnum), 100, "program header" },
		{ PLACE(header.e_phoff), UINT64_MAX - 8, "program header" },
		{ PLACE(header.e_entry), LINKED_AT + 2, "not aligned" },
		{ PLACE(header.e_entry), LINKED_AT - 4, "no executable" },
		{ PLACE(header.e_entry), LINKED_AT + sizeof(file) - CODE, "no executable" },
		{ PLACE(segment.p_type), PT_NOTE, "no executable" },
		{ PLACE(segment.p_flags), PF_R, "no executable" },
		{ PLACE(segment.p_offset), UINT64_MAX - 7, "no executable" },
		{ PLACE(segment.p_filesz), 10, "no executable" },
	};

	for_each_item(order, orders) {
		for_each_item(c, cases) {
			make_file(*order);
			set(c->offset, c->width, c->value);
			assert_refused(find_entry(sizeof(file)), c->words);
		}
	}
}
