/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The client's entry points and its way into OPAL, for either byte order. */
#include "registers.h"

#define FRAME		128
#define STACKS		0x18000000
#define STACK_SHIFT	13

	.abiversion 2
	.text

/* Goes on in this build's byte order, arriving big-endian. Uses r11, r12. */
	.macro from_big_endian
#ifdef __LITTLE_ENDIAN__
	.long	0x05009f42		/* bcl 20, 31, .+4 */
	.long	0xa602887d		/* mflr r12 */
	.long	0x1c008c39		/* addi r12, r12, 28 */
	.long	0xa64b9a7d		/* mtspr HSRR0, r12 */
	.long	0xa600607d		/* mfmsr r11 */
	.long	0x01006b61		/* ori r11, r11, LE */
	.long	0xa64b7b7d		/* mtspr HSRR1, r11 */
	.long	0x2402004c		/* hrfid */
#endif
	.endm

	.macro entry name, function
	.globl	\name
	.hidden	\name
\name:
	from_big_endian
	bcl	20, 31, 1f
1:	mflr	r2
	addis	r2, r2, (.TOC. - 1b)@ha
	addi	r2, r2, (.TOC. - 1b)@l
	mfspr	r1, SPR_PIR
	addi	r1, r1, 1
	sldi	r1, r1, STACK_SHIFT
	addis	r1, r1, STACKS >> 16
	addi	r1, r1, -FRAME
	bl	\function
	nop
	.endm

	entry	_start, client_start
	entry	thread_entry, client_thread_start

/*
 * int64_t opal_enter(arguments, token, base, entry). Fills what OPAL must
 * preserve with known values; a change makes the result REGISTER_DAMAGED.
 */
#define KEPT 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define CALL_FRAME	320
#define SAVED(reg)	(32 + 8 * reg)
#define REGISTER_DAMAGED -9999

	.globl	opal_enter
	.type	opal_enter, @function
opal_enter:
	mflr	r0
	std	r0, 16(r1)
	stdu	r1, -CALL_FRAME(r1)
	std	r2, SAVED(2)(r1)
	.irp	n, KEPT
	std	\n, SAVED(\n)(r1)
	addi	\n, r1, \n
	.endr

	mr	r0, r4
	mr	r2, r5
	mtspr	SPR_HSRR0, r6
	.irp	n, 10, 9, 8, 7, 6, 5, 4, 3
	ld	\n, 8 * (\n - 3)(r3)
	.endr
	mfmsr	r11
	clrrdi	r11, r11, 1
	mtspr	SPR_HSRR1, r11
	bl	2f
	from_big_endian

	.irp	n, KEPT
	subf	\n, r1, \n
	cmpdi	\n, \n
	beq	1f
	li	r3, REGISTER_DAMAGED
1:	ld	\n, SAVED(\n)(r1)
	.endr
	ld	r2, SAVED(2)(r1)
	addi	r1, r1, CALL_FRAME
	ld	r0, 16(r1)
	mtlr	r0
	blr
2:	hrfid

	.section .note.GNU-stack, "", @progbits
