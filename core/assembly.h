/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Macros that the assembly files share. */
/* clang-format off */
#pragma once

#include "layout.h"
#include "registers.h"

#define MINIMAL_FRAME	32

/* Stack-protected code, including Debian's libraries, reads its canary this far below r13. */
#define CANARY_BELOW_R13 0x7010

/* Loads a 32-bit address. That is enough, since the whole firmware lies below 2 GiB. */
	.macro load_address reg, address
	lis	\reg, (\address)@ha
	addi	\reg, \reg, (\address)@l
	.endm

	.macro point_at_canary
	load_address r13, stack_canary + CANARY_BELOW_R13
	.endm

	.macro set_up_for_c
	load_address r2, .TOC.
	point_at_canary
	.endm

/* Puts the address of this thread's struct cpu in \reg. */
	.macro find_cpu reg
	mfspr	\reg, SPR_PIR
	clrlsldi \reg, \reg, 64 - PIR_BITS, CPU_SIZE_SHIFT
	addis	\reg, \reg, cpus@ha
	addi	\reg, \reg, cpus@l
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

/*
 * Big-endian code that switches to little-endian. Execution continues after the macro, in the copy
 * of the image at \base. It overwrites r12.
 */
	.macro to_little_endian base
	be_word	0x7d8000a6				/* mfmsr r12 */
	be_word	0x618c0000 | MSR_LE			/* ori r12, r12, LE */
	be_mtspr_r12 SPR_HSRR1
	be_word	0x3d800000 | (\base >> 16)		/* lis r12 */
	be_word	0x618c0000 | (.Lswitched\@ - image_start) /* ori r12, r12 */
	be_mtspr_r12 SPR_HSRR0
	be_word	0x4c000224				/* hrfid */
.Lswitched\@:
	.endm
