/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Macros that the assembly files share. */
/* clang-format off */
#pragma once

#include "layout.h"
#include "registers.h"

#define MINIMAL_FRAME	32

/* Debian's libraries read their stack canary this far below r13. Only boot calls them. */
#define CANARY_BELOW_R13 0x7010

/* Loads a 32-bit address. That is enough, since the whole firmware lies below 2 GiB. */
	.macro load_address reg, address
	lis	\reg, (\address)@ha
	addi	\reg, \reg, (\address)@l
	.endm

	.macro set_up_for_c
	load_address r2, .TOC.
	load_address r13, stack_canary + CANARY_BELOW_R13
	.endm

/* Puts the address of this thread's struct cpu in \reg, less its displacement of cpus@l. */
	.macro find_cpu reg
	mfspr	\reg, SPR_PIR
	clrlsldi \reg, \reg, 64 - PIR_BITS, CPU_SIZE_SHIFT
	addis	\reg, \reg, cpus@ha
	.endm

/* Emits a big-endian instruction. We are entered big-endian, but assembled little-endian. */
	.macro be_word word
	.byte	((\word) >> 24) & 0xff, ((\word) >> 16) & 0xff
	.byte	((\word) >> 8) & 0xff, (\word) & 0xff
	.endm

	.macro be_mfspr_r5 spr
	be_word	0x7ca002a6 | ((\spr & 0x1f) << 16) | ((\spr >> 5) << 11)
	.endm

	.macro be_mtspr_r12 spr
	be_word	0x7d8003a6 | ((\spr & 0x1f) << 16) | ((\spr >> 5) << 11)
	.endm

	.macro be_lis_r12 value
	be_word	0x3d800000 | (\value >> 16)
	.endm

	.macro be_jump_to_r12_little_endian
	be_mtspr_r12 SPR_HSRR0
	be_word	0x7d8000a6				/* mfmsr r12 */
	be_word	0x618c0000 | MSR_LE			/* ori r12, r12, LE */
	be_mtspr_r12 SPR_HSRR1
	be_word	0x4c000224				/* hrfid */
	.endm

/*
 * Big-endian code that switches to little-endian. Execution continues after the macro, in the
 * image as it was loaded. It overwrites r12.
 */
	.macro to_little_endian
	be_word	0x39800000 | (.Lswitched\@ - image_start) /* li r12 */
	be_jump_to_r12_little_endian
.Lswitched\@:
	.endm
