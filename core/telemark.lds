/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The image is loaded at 0 and copies itself to where it is linked. */
#include "layout.h"

ENTRY(image_start)

SECTIONS
{
	. = FIRMWARE_BASE;

	/*
	 * The entry code must come first. The rest of the room below the hole
	 * goes to parts of liblzma, because they do not grow when our code does.
	 * Leaving SHA-256 out keeps some room for a larger entry code or liblzma.
	 */
	.low_text : {
		KEEP(*(.text.head))
		EXCLUDE_FILE(*sha256*) *liblzma.a:*(.text .text.*)
	}
	.low_rodata : {
		*liblzma.a:*crc64*(.rodata .rodata.*)
	}
	ASSERT(. <= FIRMWARE_BASE + IMAGE_HOLE_OFFSET,
	       "the image's hole is not empty: in core/telemark.lds, move something out of .low_text or .low_rodata")
	. = MAX(., FIRMWARE_BASE + IMAGE_HOLE_OFFSET + IMAGE_HOLE_SIZE);

	.text : {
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
