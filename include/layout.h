/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Where things lie in memory. Assembly and the linker script read this too. */
#pragma once

/* The loader chooses these. */
#define PAYLOAD_BASE	 0x20000000
#define PAYLOAD_MAX_SIZE 0x08000000

/*
 * QEMU 11.1 overwrites these bytes of the loaded image at every reset, because skiboot keeps its
 * descriptor for crash dumps there. We link nothing there.
 */
#define IMAGE_HOLE_OFFSET 0x10300
#define IMAGE_HOLE_SIZE	  48

/*
 * Linux copies itself over the loaded image, so the firmware moves here, above the largest initrd.
 * Only the start of this range is reserved: the image, its data, the stacks of the threads that
 * exist, and IMC's state.
 */
#define FIRMWARE_BASE	  0x30000000
#define FIRMWARE_MAX_SIZE 0x02000000

/* The firmware uses these ranges during boot. Afterwards they belong to the OS. */
#define OS_TREE_BASE	 0x32000000
#define OS_TREE_MAX_SIZE 0x01000000
#define SCRATCH_BASE	 0x33000000
#define SCRATCH_END	 0x3c000000

#define REQUIRED_RAM 0x40000000

/*
 * The HOMERs end here: above any crashkernel= region, yet low, because Linux panics when perf reads
 * one beyond its mem= limit. Up to four chips share the firmware's range, where each takes 4 MiB for
 * its HOMER and leaves as much to the firmware.
 */
#define HOMERS_END(chips) ((chips) <= 4 ? FIRMWARE_BASE + 0x800000ul * (chips) : REQUIRED_RAM)

#define BOOT_STACK_SIZE 0xc000

/*
 * Calls nest three deep: a machine check can interrupt one, and a system reset can interrupt that.
 */
#define CALL_STACK_SIZE 0x1000
#define CALL_NESTING	3

/* The layout of struct cpu and of its table, for the entry code. */
#define PIR_BITS       12
#define PIR_LIMIT      (1 << PIR_BITS)
#define CPU_SIZE_SHIFT 6
#define CPU_FRAME      0

/* The layout of struct call_frame. */
#define FRAME_TOC	24
#define FRAME_CPU	32
#define FRAME_NEXT	40
#define FRAME_CALLER_R1 48
#define FRAME_CALLER_LR 56

#define OPAL_TOKEN_LIMIT 192
