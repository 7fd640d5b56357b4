/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The built-in catalogs, compiled from hw/catalogs/. Assembles for any target. */

	.macro catalog name
	.balign 8
	.globl timc_builtin_\name
timc_builtin_\name:
	.incbin "\name\().dtb"
	.endm

	.section .rodata.imc_builtin, "a"
	catalog power9
	catalog power10

	.section .note.GNU-stack, "", %progbits
