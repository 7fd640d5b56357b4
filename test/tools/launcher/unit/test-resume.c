// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Which runs may resume, what their key covers, and how images are kept. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "external/guest/wire.h"
#include "host/paths.h"
#include "initramfs/archive.h"
#include "layout.h"
#include "qemu/command.h"
#include "resume/extents.h"
#include "resume/image.h"
#include "resume/key.h"
#include "resume/store.h"
#include "rig.h"

#define PAGE	 4096
#define RAM_SIZE (PAYLOAD_BASE + 2 * PAYLOAD_MAX_SIZE)
#define INITRD	 (PAYLOAD_BASE + PAYLOAD_MAX_SIZE)

static struct qemu_command command_of(const char *flags)
{
	struct options options = options_for(flags);

	return qemu_command_new(&options);
}

static void put_inputs(void)
{
	put_text("own/telemark.lid", "firmware");
	put_text("own/imc-engine.so", "model");
	put_text("own/guest/file", "");
	put_text("guest/base.cpio", "");
	put_text("kernel/vmlinux", "\177ELF");
	put_text("qemu-10.0/.inventory-checksums", "a");
	put_text("qemu-latest/.inventory-checksums", "b");
	put_file("flash", (char[PAGE]){ 0 }, PAGE);
	put_text("own/imc-catalog", "#!/bin/sh\n");
	put_text("data", "private data");
}

static const char *key_for(const char *flags)
{
	struct qemu_command command = command_of(g_strconcat("--cmd true ", flags, NULL));
	const char *key = command.parcel ? key_of(&command) : NULL;

	assert_non_null(key);
	return key;
}

TEST(a_run_that_is_about_the_boot_or_cannot_be_saved_boots)
{
	static const char *const flags[] = {
		"--cold",
		"--verbose",
		"--dry-run",
		"--console-log log",
		"--scom-trace log",
		"--opal-trace log",
		"--append quiet",
		"--kexec",
		"--ram-file ram",
		"--qemu-arg=-no-reboot",
		"--qemu 7.2",
		"--bios data",
		"--kernel kernel/vmlinux",
		"--net",
		"--share-ro own",
		"--disk flash",
		"--engine-options log=on",
		"--engine-options posting=real,late=0:5",
		"--engine-options dies=0:5",
		"--cores 9 --threads 4",
		"--mem 33G",
	};

	put_inputs();
	assert_non_null(command_of("--cmd true").parcel);
	assert_non_null(command_of("--shell").parcel);
	assert_null(command_of("").parcel);
	for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
		if (command_of(g_strconcat("--cmd true ", flags[i], NULL)).parcel)
			assert_string_equal(flags[i], "(a run that boots)");
}

TEST(the_runs_own_files_are_only_in_the_parcel)
{
	const char *flags = "--file data --cmd 'echo private'";
	GBytes *initramfs, *parcel;

	put_inputs();
	initramfs = path_map(initramfs_for(flags));
	parcel = command_of(flags).parcel;
	assert_null(memmem(g_bytes_get_data(initramfs, NULL), g_bytes_get_size(initramfs),
			   "private", strlen("private")));
	assert_non_null(archive_find(initramfs, PARCEL_MARKER));
	assert_non_null(archive_find(parcel, "bin/data"));
	assert_non_null(archive_find(parcel, "etc/telemark/command"));
}

TEST(the_key_leaves_out_what_comes_after_the_boot)
{
	put_inputs();
	assert_string_equal(key_for(""), key_for("--file data --timeout 5 --bisect"));
}

TEST(each_flag_that_shapes_the_boot_changes_the_key)
{
	static const char *const flags[] = {
		"",
		"--machine powernv10",
		"--chips 2",
		"--cores 3",
		"--threads 2",
		"--mem 3G",
		"--qemu latest",
		"--pnor flash",
		"--engine 0",
		"--engine-options posting=real",
		"--engine-options dead=0",
		"--deep-stop",
		"--htm-values ibm",
	};
	GHashTable *seen = g_hash_table_new(g_str_hash, g_str_equal);

	put_inputs();
	for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
		if (!g_hash_table_add(seen, (char *)key_for(flags[i])))
			assert_string_equal(flags[i], "(a new key)");
}

TEST(one_byte_of_any_file_that_shapes_the_boot_changes_the_key)
{
	static const char *const files[] = { "own/telemark.lid",
					     "own/imc-engine.so",
					     "own/guest/file",
					     "guest/base.cpio",
					     "kernel/vmlinux",
					     "qemu-10.0/.inventory-checksums",
					     "flash" };

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		const char *before;
		int fd;

		put_inputs();
		before = key_for("--pnor flash");
		fd = open(files[i], O_WRONLY);
		assert_int_equal(pwrite(fd, "!", 1, 4), 1);
		close(fd);
		if (g_str_equal(before, key_for("--pnor flash")))
			assert_string_equal(files[i], "(a new key)");
	}
}

static int new_ram(void)
{
	int ram = memfd_create("ram", 0);

	assert_int_equal(ftruncate(ram, RAM_SIZE), 0);
	return ram;
}

static void fill_page(int ram, off_t address, int byte)
{
	assert_int_equal(pwrite(ram, memset((char[PAGE]){ 0 }, byte, PAGE), PAGE, address), PAGE);
}

static int byte_at(int ram, off_t address)
{
	guint8 byte;

	assert_int_equal(pread(ram, &byte, 1, address), 1);
	return byte;
}

/* The kernel is two pages of 'k'. Returns the image's file. */
static int saved(int ram)
{
	GBytes *kernel = g_bytes_new_take(g_strnfill(2ul * PAGE, 'k'), 2ul * PAGE);
	GArray *extents = extents_find(ram, kernel);
	struct image image = {
		"key",
		{ g_bytes_new("machine", 7), g_bytes_new(NULL, 0), g_bytes_new("window", 6),
		  g_bytes_new(extents->data, extents->len * sizeof(struct extent)) },
		ram,
	};
	int file = memfd_create("image", 0);

	assert_true(image_write(file, &image));
	assert_int_equal(lseek(file, 0, SEEK_CUR), image_size(&image));
	return file;
}

static gboolean restores(int file, const char *key, int ram)
{
	struct image image = { .key = key, .ram = ram };
	gboolean is_restored;

	lseek(file, 0, SEEK_SET);
	is_restored = image_read(&image, file) && image_fill_ram(&image, file, PAGE, RAM_SIZE) &&
		      image_fill_ram(&image, file, 0, PAGE);
	image_clear(&image);
	return is_restored;
}

TEST(an_image_has_all_of_ram_but_what_linux_has_left_behind)
{
	static const struct {
		off_t address;
		int byte, restored;
	} pages[] = {
		{ 0, 'a', 'a' },
		{ PAGE, 'k', 'k' },
		{ 2l * PAGE, 0xcc, 0xcc },
		{ 4l * PAGE, 'b', 'b' },
		{ PAYLOAD_BASE, 'k', 0 },
		{ PAYLOAD_BASE + PAGE, 'c', 'c' },
		{ PAYLOAD_BASE + 2l * PAGE, 'k', 'k' },
		{ INITRD, 0xcc, 0 },
		{ INITRD + PAGE, 'd', 'd' },
		{ RAM_SIZE - PAGE, 'e', 'e' },
	};
	int ram = new_ram(), copy = new_ram();

	for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
		fill_page(ram, pages[i].address, pages[i].byte);
	assert_true(restores(saved(ram), "key", copy));
	for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
		assert_int_equal(byte_at(copy, pages[i].address + PAGE - 1), pages[i].restored);
}

TEST(an_image_with_any_byte_changed_or_missing_or_with_another_key_is_refused)
{
	int ram = new_ram(), file;

	fill_page(ram, PAGE, 'a');
	file = saved(ram);
	assert_true(restores(file, "key", ram));
	assert_false(restores(file, "other", ram));
	for (off_t at = lseek(file, 0, SEEK_END) - 1; at >= 0; at--) {
		guint8 flipped = byte_at(file, at) ^ 1;

		assert_int_equal(pwrite(file, &flipped, 1, at), 1);
		assert_false(restores(file, "key", ram));
		flipped ^= 1;
		assert_int_equal(pwrite(file, &flipped, 1, at), 1);
	}
	for (off_t size = lseek(file, 0, SEEK_END) - 1; size >= 0; size--) {
		assert_int_equal(ftruncate(file, size), 0);
		assert_false(restores(file, "key", ram));
	}
}

static gboolean write_a_byte(int fd, const void *succeeds)
{
	return write(fd, "x", 1) == 1 && succeeds;
}

static gboolean has_image(const char *store, const char *key)
{
	return !access(g_build_filename(store, key, NULL), F_OK);
}

static void put_old_image(const char *store, const char *key, time_t used_at)
{
	int fd = open(g_build_filename(store, key, NULL), O_CREAT | O_WRONLY, 0600);

	assert_int_equal(ftruncate(fd, STORE_LIMIT / 2), 0);
	futimens(fd, (struct timespec[]){ { .tv_sec = used_at }, { .tv_sec = used_at } });
	close(fd);
}

TEST(a_new_image_pushes_out_the_least_recently_used)
{
	const char *store = store_find(".");

	put_old_image(store, "older", 1);
	put_old_image(store, "newer", 2);
	close(store_open(store, "older"));
	assert_true(store_put(store, "new", 1, write_a_byte, ""));
	assert_true(has_image(store, "new"));
	assert_true(has_image(store, "older"));
	assert_false(has_image(store, "newer"));
}

TEST(an_image_that_fails_or_is_too_large_leaves_nothing)
{
	const char *store = store_find(".");

	assert_false(store_put(store, "half", 1, write_a_byte, NULL));
	assert_false(store_put(store, "huge", STORE_LIMIT + 1, write_a_byte, ""));
	assert_false(has_image(store, "half") || has_image(store, "huge"));
}

TEST(the_store_is_private_and_no_link)
{
	const char *store = store_find(".");
	struct stat folder;

	chmod(store, 0777);
	assert_int_equal(stat(store_find("."), &folder), 0);
	assert_int_equal(folder.st_mode & 0777, 0700);
	assert_int_equal(symlink("/tmp", g_build_filename("own", store, NULL)), 0);
	assert_null(store_find("own"));
}
