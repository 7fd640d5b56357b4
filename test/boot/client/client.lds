/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* One segment that holds everything, zeroed data too: it is run in place. */
ENTRY(_start)

PHDRS { all PT_LOAD FLAGS(7); }

SECTIONS
{
	. = 0;
	.text : { *(.text .text.* .sfpr) } :all
	.data : { *(.rodata .rodata.* .data .data.* .bss .bss.*) }
	.got : ALIGN(256) { *(.got .toc) }
	.rela.dyn : { *(.rela.*) }
	ASSERT(SIZEOF(.rela.dyn) == 0, "the client has no relocator")
}
