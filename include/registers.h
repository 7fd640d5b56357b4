/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Register numbers and bits from the POWER instruction set, for both C and assembly. */
#pragma once

#define SPR_DSCR  17
#define SPR_DEC	  22
#define SPR_SRR0  26
#define SPR_AMR	  29
#define SPR_IAMR  61
#define SPR_TB	  268
#define SPR_PVR	  287
#define SPR_HDEC  310
#define SPR_HSRR0 314
#define SPR_HSRR1 315
#define SPR_LPCR  318
#define SPR_HMER  336
#define SPR_PCR	  338
#define SPR_AMOR  349
#define SPR_PSSCR 855
#define SPR_HID0  1008
#define SPR_PIR	  1023

#define MSR_LE		      0x1
#define MSR_ME		      0x1000
#define MSR_FP		      0x2000
#define MSR_EE		      0x8000
#define MSR_VSX		      0x800000
#define MSR_VEC		      0x2000000
#define MSR_64_BIT_HYPERVISOR 0x9000000000000000

#define LPCR_HDEC_ENABLED      0x1
#define LPCR_WAKE_ON_DEC       0x2000
#define LPCR_WAKE_ON_DOORBELL  0x8000
#define LPCR_LARGE_DECREMENTER 0x20000

/* The width of the hypervisor's decrementer (countdown timer), and of the OS's in large mode. */
#define DECREMENTER_BITS 56

#define DOORBELL_SERVER (5 << 27)
