// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The stand-ins for the host. The linker leads each call of NAME to __wrap_NAME. */
#include "rig.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#undef fail /* cmocka's */

#include "external/common/message.h"
#include "external/guest/wire.h"
#include "host/paths.h"
#include "host/tool.h"
#include "initramfs/archive.h"
#include "qemu/command.h"

#define STAND_IN(name) __typeof__(name) fake_##name __asm__("__wrap_" #name)

STAND_IN(fail);
STAND_IN(complain);
STAND_IN(path_of_own);
STAND_IN(path_fetch);
STAND_IN(path_check_ahead);
STAND_IN(path_in_cache);
STAND_IN(tool_text_of);

const struct program this_program = { .name = "telemark" };

static jmp_buf *on_failure;
static char *folder, *complaint;
static GString *notices;

/* The launcher leaves it to exit() to free what lasts for the whole run. */
const char *sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void)
{
	return "detect_leaks=0";
}

void fake_fail(const char *format, ...)
{
	complaint = format_arguments(format);
	if (on_failure)
		longjmp(*on_failure, 1);
	assert_string_equal(complaint, "(accepted)");
	abort();
}

void fake_complain(const char *format, ...)
{
	g_autofree char *text = format_arguments(format);

	g_string_append_printf(notices, "%s\n", text);
}

char *fake_path_of_own(const char *name)
{
	return g_build_filename("own", name, NULL);
}

char *fake_path_fetch(const char *const *request)
{
	return g_strdup(g_str_has_prefix(request[0], "kernel") ? "kernel" : request[0]);
}

void fake_path_check_ahead(const char *component G_GNUC_UNUSED)
{
}

char *fake_path_in_cache(const char *component, const char *name)
{
	return g_build_filename(component, name, NULL);
}

/* Only a QEMU runs. Its path tells its version, and whether it was built without plugins. */
char *fake_tool_text_of(const char *const *argv)
{
	/* A test's own QEMU is a file in the temporary folder, and the cache's has a relative path. */
	const char *version = strstr(*argv[0] == '/' ? strrchr(argv[0], '/') : argv[0], "qemu-");

	if (!version || (strstr(version, "no-plugins") && g_str_equal(argv[2], "-plugin")))
		return NULL;
	version += strlen("qemu-");
	return g_strconcat("QEMU emulator version ",
			   g_str_has_prefix(version, "latest") ? "11.0" : version, NULL);
}

void put_file(const char *name, const void *bytes, size_t size)
{
	g_autofree char *parent = g_path_get_dirname(name);

	g_mkdir_with_parents(parent, 0700);
	if (!g_file_set_contents_full(name, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0700,
				      NULL))
		abort();
}

__attribute__((constructor)) static void make_host(void)
{
	notices = g_string_new(NULL);
	folder = g_dir_make_tmp("telemark-unit-XXXXXX", NULL);
	if (!folder || chdir(folder) || !g_setenv("XDG_CONFIG_HOME", folder, TRUE))
		abort();
	put_text("own/guest/file", "");
	put_text("own/share-guard.so", "");
	put_text("guest/base.cpio", "");
	put_text("kernel/release", "6.12");
	put_text("kernel/vmlinux", "\177ELF");
}

static int remove_entry(const char *path, const struct stat *file G_GNUC_UNUSED,
			int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
	return remove(path);
}

__attribute__((destructor)) static void remove_host(void)
{
	nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

struct options options_for(const char *flags)
{
	g_autofree char *line = g_strconcat("telemark ", flags, NULL);
	struct options options;
	char **argv;

	assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
	options_parse(&options, argv);
	return options;
}

static struct qemu_command build(const char *flags)
{
	struct options options = options_for(flags);

	g_string_truncate(notices, 0);
	return qemu_command_new(&options);
}

const char *command_for(const char *flags)
{
	struct qemu_command command = build(flags);

	return qemu_command_text(&command);
}

const char *notices_for(const char *flags)
{
	build(flags);
	return notices->str;
}

const char *initramfs_for(const char *flags)
{
	char **word = (char **)build(flags).argv->pdata;

	while (!g_str_equal(*word++, "-initrd"))
		continue;
	return *word;
}

const char *plan_for(const char *flags)
{
	GBytes *plan = archive_find(path_map(initramfs_for(flags)), "etc/telemark/plan");

	return plan ? g_strndup(g_bytes_get_data(plan, NULL), g_bytes_get_size(plan)) : "";
}

const char *refusal_of(const char *flags)
{
	static jmp_buf back;

	complaint = "(accepted)";
	on_failure = &back;
	if (!setjmp(back))
		build(flags);
	on_failure = NULL;
	return complaint;
}

void rig_check(const char *text, const char *part, bool is_wanted, const char *file, int line)
{
	if ((strstr(text, part) != NULL) != is_wanted)
		_assert_string_equal(
			text,
			g_strconcat(is_wanted ? "(text with) " : "(text without) ", part, NULL),
			file, line);
}

void wire_put(GString *bytes, unsigned int channel, const char *text, size_t size)
{
	g_string_append_c(bytes, (char)channel);
	for (size_t i = 0; i < size; i++)
		for (int shift = 6; shift >= 0; shift -= 3)
			g_string_append_c(bytes,
					  (char)(WIRE_DIGIT_ZERO + ((guint8)text[i] >> shift & 7)));
}

void console_hear_all(struct console *console, const char *const *lines)
{
	for (; *lines; lines++) {
		g_autofree char *line = g_strconcat(*lines, "\n", NULL);
		g_autoptr(GString) bytes = g_string_new(*line == '@' ? NULL : line);

		if (*line == '@')
			wire_put(bytes, WIRE_CONTROL, line + 1, strlen(line + 1));
		console_receive(console, bytes->str, bytes->len);
	}
}
