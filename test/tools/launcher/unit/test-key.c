// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Which guests get the user's key, and where else it may not go. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "initramfs/archive.h"
#include "rig.h"

#define UDP	"--forward 4793:4793/udp "
#define OWN_KEY "telemark/key"
#define KEY	"00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

static const char *key_for(const char *flags)
{
	GBytes *key = archive_find(path_map(initramfs_for(flags)), "etc/telemark/key");

	return key ? g_strndup(g_bytes_get_data(key, NULL), g_bytes_get_size(key)) : "(none)";
}

TEST(a_missing_key_is_made_and_handed_on)
{
	const char *handed;
	char *made;

	unlink(OWN_KEY);
	handed = key_for(UDP);
	assert_true(g_file_get_contents(OWN_KEY, &made, NULL, NULL));
	assert_string_equal(handed, made);
}

TEST(only_a_guest_with_a_udp_port_gets_the_key)
{
	put_text(OWN_KEY, KEY);
	assert_string_equal(key_for(UDP), KEY "\n");
	assert_string_equal(key_for(UDP "--root own"), KEY "\n");
	assert_string_equal(key_for(""), "(none)");
	assert_string_equal(key_for("--net --forward 4793:4793"), "(none)");
	assert_string_equal(key_for(UDP "--no-key"), "(none)");
}

TEST(the_key_is_on_no_command_line_and_a_dry_run_makes_none)
{
	put_text(OWN_KEY, KEY);
	assert_lacks(command_for(UDP), KEY);
	assert_lacks(plan_for(UDP), KEY);
	unlink(OWN_KEY);
	command_for(UDP "--dry-run");
	assert_int_equal(access(OWN_KEY, F_OK), -1);
}

TEST(another_key_can_be_named_if_it_is_private)
{
	put_text("other", KEY);
	unlink(OWN_KEY);
	assert_string_equal(key_for(UDP "--key other"), KEY "\n");
	assert_has(refusal_of(UDP "--key other --console-log other"), "would overwrite");
	chmod("other", 0644);
	assert_has(refusal_of(UDP "--key other"), "open to other users");
	assert_has(refusal_of("--key other"), "needs a forwarded UDP port");
	assert_has(refusal_of(UDP "--key other --no-key"), "cannot be used together");
}
