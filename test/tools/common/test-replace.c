// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Replacing a file atomically. Each test works in an empty folder of its own. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "external/common/memory.h"
#include "external/common/replace.h"
#include "unit.h"

static char *folder;

/* Starts with one file, "file", which holds "old". */
static void enter_folder(void)
{
	folder = format_text("%s/replace-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	assert_non_null(mkdtemp(folder));
	assert_int_equal(chdir(folder), 0);
	assert_true(replace_file("file", "old", 3));
}

/* Fails if anything but "file" is left, such as a draft. */
static void leave_folder(void)
{
	assert_int_equal(unlink("file"), 0);
	assert_int_equal(chdir(".."), 0);
	assert_int_equal(rmdir(strrchr(folder, '/') + 1), 0);
	free(folder);
}

static void expect_contents(int fd, const char *expected)
{
	char text[16] = "";

	assert_true(read(fd, text, sizeof(text) - 1) >= 0);
	close(fd);
	assert_string_equal(text, expected);
}

TEST(a_replaced_file_keeps_its_link_and_its_mode)
{
	mode_t mask = umask(077);
	struct stat status;

	enter_folder();
	assert_false(chmod("file", 0664) || symlink("file", "link"));
	assert_true(replace_file("link", "new", 3));
	umask(mask);
	expect_contents(open("file", O_RDONLY), "new");
	assert_true(!stat("file", &status) && (status.st_mode & ACCESSPERMS) == 0664);
	assert_int_equal(unlink("link"), 0);
	leave_folder();
}

TEST(a_draft_that_is_not_committed_changes_nothing)
{
	struct replacement file;

	enter_folder();
	assert_true(replacement_open(&file, "file") && replacement_begin(&file));
	assert_int_equal(write(file.fd, "new", 3), 3);
	replacement_close(&file);
	expect_contents(open("file", O_RDONLY), "old");
	leave_folder();
}

TEST(a_reader_keeps_the_old_contents_through_repeated_replacements)
{
	struct replacement file;
	int reader;

	enter_folder();
	reader = open("file", O_RDONLY);
	assert_true(replacement_open(&file, "file"));
	assert_true(replacement_put(&file, "first", 5) && replacement_put(&file, "last", 4));
	replacement_close(&file);
	expect_contents(reader, "old");
	expect_contents(open("file", O_RDONLY), "last");
	leave_folder();
}

TEST(a_pipe_is_written_in_place_and_not_replaced)
{
	int reader;

	enter_folder();
	assert_int_equal(mkfifo("pipe", 0600), 0);
	reader = open("pipe", O_RDONLY | O_NONBLOCK);
	assert_true(replace_file("pipe", "new", 3));
	expect_contents(reader, "new");
	assert_int_equal(unlink("pipe"), 0);
	leave_folder();
}

TEST(a_failed_replacement_leaves_its_cause_in_errno)
{
	enter_folder();
	assert_true(!replace_file("absent/file", "new", 3) && errno == ENOENT);
	assert_true(!replace_file(".", "new", 3) && errno == EISDIR);
	leave_folder();
}
