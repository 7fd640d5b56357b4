/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * The ways into and out of the firmware: reset, an exception during boot, an
 * OPAL call, and the jump to the OS.
 */
#include "assembly.h"
#include "opal-api.h"

#define EPAPR_MAGIC	0x65504150
#define LONG_SLEEP	0x7fff0000

	.abiversion 2
	.section .text.head, "ax"
	.globl	image_start
image_start:

/* opal_entry continues here, at an address that one instruction can load. */
	cmpldi	r0, OPAL_TOKEN_LIMIT
	blt+	known_token
	b	unknown_token

/* Every thread starts here at once, with the device tree in r3. */
	.org	0x10
	to_little_endian
	b	reset

/*
 * The vectors are ours until the OS replaces them. Read in the wrong byte
 * order, the first word is a branch over the second; in the right one it is a
 * trap that never fires.
 */
	.org	0x100
	.rept	(0x1000 - 0x100) / 0x20
	tdi	0, r0, 0x48
	bl	exception
1:	be_word	0x48000001 | (exception_big_endian - 1b)		/* bl */
	.balign	0x20
	.endr

exception_big_endian:
	be_mfspr_r5 SPR_HSRR0
	to_little_endian
	b	1f
exception:
	mfspr	r5, SPR_HSRR0
1:	cmpldi	r5, interrupts_enabled - image_start
	beq	interrupt_discarded
	mflr	r3
	clrrdi	r3, r3, 5
	mfspr	r4, SPR_SRR0
	/* The elected thread parks on the boot stack, so prefer our own. */
	find_cpu r1
	ld	r1, (cpus + CPU_FRAME)@l(r1)
	cmpdi	r1, 0
	bne	2f
	load_address r1, boot_stack_top
2:	addi	r1, r1, -MINIMAL_FRAME
	set_up_for_c
	load_address r12, boot_exception
	mtctr	r12
	bctrl

/* In the loaded image, so that a machine reset sets them back. */
elected:
	.long	0
	.globl	threads_released
threads_released:
	.long	0

	.balign	8
	.globl	firmware_toc
firmware_toc:
	.quad	.TOC.

	.macro copy_or_clear to, end, copy
	load_address r4, \to
	load_address r5, \end
1:	.irp	offset, 0, 8, 16, 24, 32, 40, 48, 56
	.if	\copy
	ld	r0, \offset(r6)
	.endif
	std	r0, \offset(r4)
	.endr
	addi	r6, r6, 64
	addi	r4, r4, 64
	cmpld	r4, r5
	blt	1b
	.endm

/* The decrementer gets 4 seconds, and the hypervisor's gets two years. */
	.macro postpone_decrementers
	lis	r4, LONG_SLEEP >> 16
	mtspr	SPR_DEC, r4
	sldi	r4, r4, DECREMENTER_BITS - 32
	mtspr	SPR_HDEC, r4
	.endm

/* Runs in the loaded image, where a label's address is its offset. */
reset:
	/*
	 * QEMU starts a thread with a hypervisor decrementer interrupt pending,
	 * and setting the decrementer does not withdraw it. So we take the
	 * interrupt here, while the vectors are still ours.
	 */
	postpone_decrementers
	li	r4, LPCR_HDEC_ENABLED
	mtspr	SPR_LPCR, r4
	li	r0, 0
	ori	r4, r0, MSR_EE
	mtmsrd	r4, 1
interrupts_enabled:
	mtmsrd	r0, 1
interrupt_discarded:
	mtspr	SPR_LPCR, r0
	/* A later exception must not be mistaken for this one. */
	mtspr	SPR_HSRR0, r0

	li	r4, elected - image_start
1:	lwarx	r5, 0, r4
	cmpwi	r5, 0
	bne	wait_for_release
	stwcx.	r4, 0, r4
	bne	1b

	li	r6, 0
	copy_or_clear image_start, image_end, 1
	li	r0, 0
	copy_or_clear image_end, bss_end, 0
	sync
	isync

	/* Debian's liblzma uses vector instructions. */
	mfmsr	r4
	oris	r4, r4, (MSR_VEC | MSR_VSX) >> 16
	ori	r4, r4, MSR_FP | MSR_ME
	mtspr	SPR_HSRR1, r4

	load_address r1, boot_stack_top - MINIMAL_FRAME
	std	r0, 0(r1)
	set_up_for_c
	mfspr	r4, SPR_TB
	rotldi	r5, r4, 29
	mulld	r4, r4, r5
	std	r4, -CANARY_BELOW_R13(r13)
	load_address r12, boot
	mtspr	SPR_HSRR0, r12
	hrfid

	.macro sleep
	postpone_decrementers
	li	r4, 0
	mtspr	SPR_PSSCR, r4
	stop
	.endm

/* The other threads sleep until the elected one has made them a stack. */
wait_for_release:
	lis	r4, DOORBELL_SERVER >> 16
	msgclr	r4
	sync
	lwz	r4, threads_released - image_start(0)
	cmpwi	r4, 0
	bne	1f
	sleep
	b	wait_for_release
1:	isync
	load_address r12, report_in
	mtctr	r12
	bctr

report_in:
	mfspr	r4, SPR_PIR
	cmpldi	r4, PIR_LIMIT
	bge	unlisted
	find_cpu r3
	addi	r3, r3, cpus@l
	ld	r1, CPU_FRAME(r3)
	cmpdi	r1, 0
	beq	unlisted
	li	r0, 0
	stdu	r0, -MINIMAL_FRAME(r1)
	set_up_for_c
	bl	cpu_park
	nop

unlisted:
	lis	r4, DOORBELL_SERVER >> 16
	msgclr	r4
	sleep
	b	unlisted

/*
 * An OPAL call: big-endian, real mode, interrupts off. The token is in r0 and
 * the arguments in r3 to r10. Each call takes the next stack of its thread, so
 * that a call from a machine check leaves the one it interrupted intact.
 */
	.globl	opal_entry
opal_entry:
	be_lis_r12 FIRMWARE_BASE
	be_jump_to_r12_little_endian

known_token:
	find_cpu r11
	ld	r2, (cpus + CPU_FRAME)@l(r11)
	cmpdi	r2, 0
	beq-	out_of_stacks
	ld	r12, FRAME_NEXT(r2)
	std	r12, (cpus + CPU_FRAME)@l(r11)

	std	r1, FRAME_CALLER_R1(r2)
	mr	r1, r2
	mflr	r12
	std	r12, FRAME_CALLER_LR(r1)
	ld	r2, FRAME_TOC(r1)

	sldi	r12, r0, 3
	addis	r12, r12, opal_handlers@ha
	ld	r12, opal_handlers@l(r12)
	mtctr	r12
	bctrl

	/* Once the frame is given back, a machine check may use it. */
	ld	r0, FRAME_CALLER_LR(r1)
	ld	r11, FRAME_CPU(r1)
	mr	r2, r1
	ld	r1, FRAME_CALLER_R1(r1)
	std	r2, CPU_FRAME(r11)
return_to_caller:
	mfmsr	r11
	xori	r11, r11, MSR_LE
	mtspr	SPR_HSRR0, r0
	mtspr	SPR_HSRR1, r11
	hrfid

unknown_token:
	li	r3, OPAL_PARAMETER
	mflr	r0
	b	return_to_caller

out_of_stacks:
	li	r3, OPAL_RESOURCE
	mflr	r0
	b	return_to_caller

/* void enter_os(uint64_t argument, uint64_t address), big-endian. */
	.globl	enter_os
	.type	enter_os, @function
enter_os:
	mtspr	SPR_HSRR0, r4
	lis	r4, (MSR_64_BIT_HYPERVISOR >> 48) - 0x10000
	sldi	r4, r4, 32
	mtspr	SPR_HSRR1, r4
	li	r4, 0
	li	r5, 0
	load_address r6, EPAPR_MAGIC
	/* How much memory it may use at once. A zImage puts its heap there. */
	load_address r7, REQUIRED_RAM
	load_address r8, image_start
	load_address r9, opal_entry
	hrfid
	.size	enter_os, . - enter_os

	.section .note.GNU-stack, "", @progbits
