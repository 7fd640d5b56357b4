// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Judges the linked image from its call graph, Debian's libraries included:
 * call-graph DISASSEMBLY RELOCATIONS, the output of objdump -d and readelf -rW.
 * Prints TAP.
 */
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "layout.h"

/* Below the stack pointer, which a leaf may use without a frame. */
#define RED_ZONE 288

/* What core/entry.S takes before it calls C. */
#define ENTRY_FRAME 64

/*
 * Calls through pointers are all at boot. The longest chain is liblzma's:
 * stream, block, three filters, LZ, LZMA2, LZMA, and then our allocator.
 */
#define POINTER_NESTING 10

struct function {
	char *name;
	guint64 address;
	long frame;
	GArray *targets; /* addresses that it calls or jumps to */
	bool calls_pointer, address_taken, is_handler, unknown_frame;
	char *float_instruction;
	bool uses_r13;
	bool visiting, reached;
	long depth[POINTER_NESTING + 1]; /* 0 until known */
};

static GPtrArray *functions; /* by address */
static unsigned int checks, failures;

/* Any function may end in it, but only once: it is added to each total. */
static struct function *failed_check;

static void check(bool holds, const char *claim)
{
	printf("%s %u - %s\n", holds ? "ok" : "not ok", ++checks, claim);
	failures += !holds;
}

static G_GNUC_NORETURN void bail(const char *problem, const char *name)
{
	printf("Bail out! %s: %s\n", name, problem);
	exit(1);
}

static char **read_lines(const char *path)
{
	g_autofree char *text = NULL;

	if (!g_file_get_contents(path, &text, NULL, NULL))
		bail("cannot read it", path);
	return g_strsplit(text, "\n", -1);
}

static struct function *function_at(guint64 address)
{
	for (guint i = functions->len; i--;) {
		struct function *function = functions->pdata[i];

		if (function->address <= address)
			return function;
	}
	return NULL;
}

static struct function *function_named(const char *name)
{
	for (guint i = 0; i < functions->len; i++)
		if (g_str_equal(((struct function *)functions->pdata[i])->name, name))
			return functions->pdata[i];
	bail("no such function", name);
}

static void read_instruction(struct function *function, const char *mnemonic, const char *operands)
{
	static GRegex *float_register;
	const char *label = strstr(operands, " <");

	if (!float_register)
		float_register = g_regex_new("(^|,)(f|v|vs)[0-9]+(,|$)", 0, 0, NULL);
	if (!function->float_instruction && !label &&
	    g_regex_match(float_register, operands, 0, NULL))
		function->float_instruction = g_strdup(mnemonic);

	function->uses_r13 |= !label && strstr(operands, "r13");

	if (g_str_equal(mnemonic, "stdu") && g_str_has_prefix(operands, "r1,")) {
		function->frame = MAX(function->frame, -strtol(operands + 3, NULL, 10));
	} else if (g_str_equal(mnemonic, "stdux") && g_str_has_prefix(operands, "r1,")) {
		function->unknown_frame = true;
	} else if (*mnemonic == 'b' && strstr(mnemonic, "ctr")) {
		/* It might be a jump table, or a call that does not come back. */
		function->calls_pointer = true;
	} else if (*mnemonic == 'b' && label) {
		const char *comma = g_strrstr_len(operands, label - operands, ",");
		guint64 target = g_ascii_strtoull(comma ? comma + 1 : operands, NULL, 16);

		if (g_str_equal(mnemonic, "bl") && target >= function->address &&
		    target <= function->address + 8)
			bail("it calls itself, so its stack has no bound", function->name);
		g_array_append_val(function->targets, target);
	}
}

static void read_disassembly(const char *path)
{
	g_auto(GStrv) lines = read_lines(path);
	struct function *function = NULL;

	functions = g_ptr_array_new();
	for (char **line = lines; *line; line++) {
		char name[128], operands[160] = "";
		guint64 address;

		if (**line != ' ' && sscanf(*line, "%lx <%127[^>]>:", &address, name) == 2) {
			function = g_new0(struct function, 1);
			function->name = g_strdup(name);
			function->address = address;
			function->targets = g_array_new(FALSE, FALSE, sizeof(guint64));
			g_ptr_array_add(functions, function);
		} else if (function &&
			   sscanf(*line, " %lx: %127s %159[^\n]", &address, name, operands) >= 2) {
			read_instruction(function, name, operands);
		}
	}
}

/* A relocation that is no branch, and leads to a function, takes its address. */
static void read_relocations(const char *path)
{
	g_auto(GStrv) lines = read_lines(path);
	char section[64] = "";

	for (char **line = lines; *line; line++) {
		guint64 value, addend;
		struct function *function;
		char type[64];

		if (sscanf(*line, "Relocation section '%63[^']", section) == 1 ||
		    strstr(section, ".debug") ||
		    sscanf(*line, "%*x %*x %63s %lx %*s + %lx", type, &value, &addend) != 3 ||
		    strstr(type, "_REL"))
			continue;
		function = function_at(value + addend);
		if (!function || function->address != value + addend)
			continue;
		if (strstr(section, "opal_calls"))
			function->is_handler = true;
		else
			function->address_taken = true;
	}
}

/* The deepest stack from here, with up to @pointers more calls through one. */
static long depth_from(struct function *function, int pointers)
{
	long deepest = RED_ZONE;

	if (function->depth[pointers])
		return function->depth[pointers];
	if (function->unknown_frame)
		bail("its frame has no fixed size", function->name);
	if (function->visiting)
		bail("it is recursive, so its stack has no bound", function->name);

	function->reached = function->visiting = true;
	for (guint i = 0; i < function->targets->len; i++) {
		struct function *callee = function_at(g_array_index(function->targets, guint64, i));
		long depth = callee && callee != function && callee != failed_check
				     ? depth_from(callee, pointers)
				     : 0;

		deepest = MAX(deepest, depth);
	}
	function->visiting = false;

	for (guint i = 0; function->calls_pointer && pointers && i < functions->len; i++) {
		struct function *callee = functions->pdata[i];

		if (callee->address_taken)
			deepest = MAX(deepest, callee->depth[pointers - 1]);
	}
	return function->depth[pointers] = function->frame + deepest;
}

static void check_runtime(void)
{
	const long overhead = ENTRY_FRAME + depth_from(failed_check, 0);
	unsigned int handlers = 0, pointer_calls = 0, float_users = 0, r13_users = 0;
	long deepest = depth_from(function_named("cpu_park"), 0);

	for (guint i = 0; i < functions->len; i++) {
		struct function *function = functions->pdata[i];
		long depth = function->is_handler ? depth_from(function, 0) : 0;

		handlers += function->is_handler;
		deepest = MAX(deepest, depth);
	}
	for (guint i = 0; i < functions->len; i++) {
		const struct function *function = functions->pdata[i];

		if (function->reached && (function->calls_pointer || function->float_instruction))
			printf("# %s has %s\n", function->name,
			       function->float_instruction ?: "a call through a pointer");
		pointer_calls += function->reached && function->calls_pointer;
		float_users += function->reached && function->float_instruction;
		r13_users += function->reached && function->uses_r13;
	}

	printf("# %u handlers; the deepest call takes %ld of %d bytes\n", handlers,
	       overhead + deepest, CALL_STACK_SIZE);
	check(function_named("timc_start")->is_handler && function_named("recover")->reached,
	      "the graph leads from the OPAL table down to XSCOM's retries");
	check(!pointer_calls, "no OPAL call goes through a pointer that the graph cannot follow");
	check(overhead + deepest <= CALL_STACK_SIZE, "the deepest OPAL call fits its stack");
	check(!float_users && !function_named("opal_entry")->float_instruction,
	      "no OPAL call reaches a floating-point or vector instruction");
	check(!r13_users && function_named("lzma_code")->uses_r13,
	      "no OPAL call reaches library code that looks for its canary through the OS's r13");
}

static void check_boot(void)
{
	bool sees_floats = false;
	long deepest;

	/* Level by level, so that each finds the one below it ready. */
	for (int pointers = 0; pointers < POINTER_NESTING; pointers++)
		for (guint i = 0; i < functions->len; i++)
			if (((struct function *)functions->pdata[i])->address_taken)
				depth_from(functions->pdata[i], pointers);
	deepest = ENTRY_FRAME + depth_from(function_named("boot"), POINTER_NESTING) +
		  depth_from(failed_check, 0);

	printf("# boot takes at most %ld of %d bytes\n", deepest, BOOT_STACK_SIZE);
	check(function_named("read_flash")->address_taken,
	      "the graph knows which functions a pointer can reach");
	check(deepest <= BOOT_STACK_SIZE, "the deepest chain at boot fits the boot stack");

	for (guint i = 0; i < functions->len; i++)
		sees_floats |= !!((struct function *)functions->pdata[i])->float_instruction;
	check(sees_floats, "the search for vector instructions finds liblzma's");
}

int main(int argc, char **argv)
{
	if (argc != 3)
		bail("call-graph DISASSEMBLY RELOCATIONS", "usage");
	read_disassembly(argv[1]);
	read_relocations(argv[2]);
	failed_check = function_named("__stack_chk_fail");
	check_runtime();
	check_boot();
	printf("1..%u\n", checks);
	return failures > 0;
}
