/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The image is loaded at 0 and copies itself to where it is linked. */
#include "layout.h"

ENTRY(image_start)

SECTIONS
{
	. = FIRMWARE_BASE;
	.text : {
		KEEP(*(.text.head))
		*(.text .text.* .sfpr .glink)
	}
	.rodata : {
		*(.rodata .rodata.*)
	}
	opal_calls : {
		KEEP(*(opal_calls))
	}
	.got : ALIGN(256) {
		*(.got .toc)
	}
	.data : {
		*(.data .data.* .sdata .branch_lt)
		. = ALIGN(64);
	}
	image_end = .;

	.bss (NOLOAD) : {
		*(.bss .bss.* .sbss COMMON)
		. = ALIGN(64);
		bss_end = .;
		. += BOOT_STACK_SIZE;
		boot_stack_top = .;
	}

	/DISCARD/ : {
		*(.eh_frame .note.* .comment .gnu.attributes)
	}
}
