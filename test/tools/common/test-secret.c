// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Private files, as users save them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "external/common/memory.h"
#include "external/common/replace.h"
#include "external/common/secret.h"
#include "unit.h"

#define KEY "00112233445566778899aabbccddeeff00112233445566778899AABBCCDDEEFF"

static char path[4096];

static void choose_path(void)
{
	snprintf(path, sizeof(path), "%s/secret-%d", getenv("TMPDIR") ?: "/tmp", getpid());
}

static void save(const char *bytes, size_t size, mode_t mode)
{
	choose_path();
	assert_true(replace_file(path, bytes, size));
	assert_int_equal(chmod(path, mode), 0);
}

static void assert_key_refused(const char *words)
{
	char message[5000] = "";
	int ends[2], status;

	assert_int_equal(pipe(ends), 0);
	fflush(NULL);
	if (!fork()) {
		dup2(ends[1], STDERR_FILENO);
		secret_load_key(path, false, (uint8_t[SECRET_KEY_SIZE]){ 0 });
		_exit(0);
	}
	close(ends[1]);
	wait(&status);
	assert_true(read(ends[0], message, sizeof(message) - 1) > 0);
	close(ends[0]);
	unlink(path);
	assert_int_not_equal(status, 0);
	assert_non_null(strstr(message, words));
	assert_null(strstr(message, "778899"));
}

TEST(a_made_secret_is_private_random_and_kept)
{
	AUTO_FREE char *inner = NULL, *first = NULL, *again = NULL, *second = NULL;
	mode_t mask = umask(0);
	struct stat status;

	choose_path();
	inner = format_text("%s/key", path);
	first = secret_load(inner, true);
	again = secret_load(inner, true);
	assert_int_equal(stat(inner, &status), 0);
	assert_int_equal(status.st_mode & 0777, 0600);
	unlink(inner);
	second = secret_load(inner, true);
	assert_int_equal(strlen(first), 64);
	assert_string_equal(first, again);
	assert_string_not_equal(first, second);
	unlink(inner);
	assert_int_equal(rmdir(path), 0);
	umask(mask);
}

TEST(line_ends_spaces_and_a_byte_order_mark_do_not_change_a_key)
{
	static const char *const texts[] = { KEY, KEY "\r\n", "\xef\xbb\xbf" KEY "\n\n",
					     " " KEY " \n" };

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		uint8_t key[SECRET_KEY_SIZE];

		save(texts[i], strlen(texts[i]), 0400);
		secret_load_key(path, false, key);
		for (size_t at = 0; at < sizeof(key); at++)
			assert_int_equal(key[at], at % 16 * 0x11);
		unlink(path);
	}
}

TEST(a_bad_key_is_refused_with_its_cause_and_is_not_shown)
{
	static const char large[SECRET_LIMIT + 1];

	choose_path();
	assert_key_refused("No such file");
	save(KEY, 64, 0640);
	assert_key_refused("chmod 600");
	save(KEY, 64, 0602);
	assert_key_refused("chmod 600");
	save(KEY, 63, 0600);
	assert_key_refused("64 hexadecimal digits");
	save(KEY "x", 65, 0600);
	assert_key_refused("64 hexadecimal digits");
	save(KEY "\n" KEY, 129, 0600);
	assert_key_refused("one word");
	save("\xff\xfe"
	     "a\0b",
	     6, 0600);
	assert_key_refused("UTF-16");
	save("\n", 1, 0600);
	assert_key_refused("is empty");
	assert_int_equal(mkfifo(path, 0600), 0);
	assert_key_refused("is empty");
	save(KEY, 64, 0600);
	/* Only root can give a file away. */
	if (!chown(path, 54321, (gid_t)-1))
		assert_key_refused("belongs to user 54321");
	save(large, sizeof(large), 0600);
	assert_key_refused("more than 1024 bytes");
}
