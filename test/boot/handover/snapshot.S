/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * Entry points that save every register before the client's start-up code can
 * change one. They are for a big-endian build only.
 */
#include "registers.h"
#include "snapshot.h"

#define SPR_LR		8
#define SPR_SRR1	27
#define FIRST_VECTOR	0x100
#define VECTORS_END	0x1000
#define VECTOR_SIZE	0x20
#define HANDLER		VECTORS_END

	.abiversion 2
	.machine power9
	.text

	.macro save_spr spr
	li	r10, UNREADABLE
	mfspr	r10, \spr
	std	r10, SAVED_SPRS + 8 * \spr(0)
	.endm

	.macro entry name, next
	.globl	\name
	.hidden	\name
\name:
	.set	n, 0
	.rept	GPR_COUNT
	std	n, SAVED_GPRS + 8 * n(0)
	.set	n, n + 1
	.endr
	save_spr SPR_LR
	bl	save_the_rest
	b	\next
	.endm

	entry	snapshot_boot_entry, _start
	entry	snapshot_thread_entry, thread_entry

/*
 * Every vector gets a copy of this one instruction. The handler puts the
 * vector's address in r11, and goes on at the address in r12 with the machine
 * state register (MSR) in r13.
 */
vector:
	bla	HANDLER
handler:
	mflr	r11
	clrrdi	r11, r11, 5
	mtspr	SPR_HSRR0, r12
	mtspr	SPR_HSRR1, r13
	hrfid
handler_end:

/* Leaves r3 to r9 alone, since they are the client's arguments. */
save_the_rest:
	mflr	r14
	mfcr	r10
	std	r10, SAVED_CR(0)
	mfmsr	r13
	std	r13, SAVED_MSR(0)

	/* An interrupt overwrites these, so they come first. */
	.irp	spr, SPR_SRR0, SPR_SRR1, SPR_HSRR0, SPR_HSRR1
	save_spr \spr
	.endr

	bcl	20, 31, 1f
1:	mflr	r15
	lwz	r10, vector - 1b(r15)
	li	r11, FIRST_VECTOR
2:	stw	r10, 0(r11)
	addi	r11, r11, VECTOR_SIZE
	cmpdi	r11, VECTORS_END
	blt	2b
	.set	n, 0
	.rept	(handler_end - handler) / 4
	lwz	r10, handler - 1b + n(r15)
	stw	r10, HANDLER + n(0)
	.set	n, n + 4
	.endr
	sync
	isync

	/* A read that faults goes on at the store, with r10 unchanged. */
	addi	r12, r15, 3f - 1b - 4
3:	.set	n, 0
	.rept	SPR_COUNT
	.if	n != SPR_LR && n != SPR_SRR0 && n != SPR_SRR1 && n != SPR_HSRR0 && n != SPR_HSRR1
	addi	r12, r12, 16
	save_spr n
	.endif
	.set	n, n + 1
	.endr

	oris	r10, r13, (MSR_VEC | MSR_VSX) >> 16
	ori	r10, r10, MSR_FP
	mtmsrd	r10
	.set	n, 0
	.rept	VECTOR_WORDS / 2
	stxv	n, SAVED_VECTORS + 16 * n(0)
	.set	n, n + 1
	.endr
	mffs	f0
	stfd	f0, SAVED_FPSCR(0)
	mfvscr	v0
	stxv	vs32, SAVED_VSCR(0)
	/* These two held the values above. A restarted thread must not see them. */
	lxv	vs0, SAVED_VECTORS(0)
	lxv	vs32, SAVED_VECTORS + 16 * 32(0)
	mtmsrd	r13
	mtlr	r14
	blr

	.globl	take_interrupt
	.type	take_interrupt, @function
take_interrupt:
	mflr	r0
	mr	r4, r13
	bcl	20, 31, 1f
1:	mflr	r12
	addi	r12, r12, 2f - 1b
	li	r11, 0
	mfmsr	r13
	ori	r3, r13, MSR_EE
	mtmsrd	r3
	isync
	mtmsrd	r13
2:	mr	r3, r11
	mr	r13, r4
	mtlr	r0
	blr

	.section .note.GNU-stack, "", @progbits
