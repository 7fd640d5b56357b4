// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* From the console's bytes to events. */
#include <string.h>

#include "rig.h"
#include "wire/decoder.h"

#define SEEDS 300

/* The events as text, with the messages apart from the session's. */
struct transcript {
	GString *messages, *session;
	struct wire_event last;
};

static void write_down(void *context, const struct wire_event *event)
{
	struct transcript *transcript = context;

	transcript->last = *event;
	if (event->kind == GUEST_MESSAGE)
		g_string_append_printf(transcript->messages, "%02hhx", event->byte);
	else if (event->text)
		g_string_append_printf(transcript->session, "%u[%s]", event->kind, event->text);
	else
		g_string_append_printf(transcript->session, "%u:%02hhx ", event->kind, event->byte);
}

/* Feeds the bytes in pieces of random sizes, or all at once if @random is NULL. */
static struct transcript decode(const GString *bytes, GRand *random)
{
	struct transcript transcript = { .messages = g_string_new(NULL),
					 .session = g_string_new(NULL) };
	struct decoder decoder = decoder_new(write_down, &transcript);

	for (size_t at = 0, size; at < bytes->len; at += size) {
		size = random ? (size_t)g_rand_int_range(random, 0, 9) : bytes->len;
		size = MIN(size, bytes->len - at);
		decoder_feed(&decoder, bytes->str + at, size);
	}
	return transcript;
}

static struct transcript decode_line(const char *line)
{
	g_autoptr(GString) bytes = g_string_new(NULL);

	wire_put(bytes, WIRE_CONTROL, line, strlen(line));
	return decode(bytes, NULL);
}

/* Returns a session's bytes, and appends the events that they stand for to @expected. */
static GString *random_session(GRand *random, GString *expected)
{
	GString *bytes = g_string_new(NULL);

	for (int i = 0; i < 40; i++) {
		char byte = (char)g_rand_int(random);
		gboolean is_out = g_rand_boolean(random);
		g_autofree char *line = g_strdup_printf(WIRE_EXIT "%d\n", i);

		wire_put(bytes, is_out ? WIRE_STDOUT : WIRE_STDERR, &byte, 1);
		g_string_append_printf(expected, "%u:%02hhx ", is_out ? GUEST_STDOUT : GUEST_STDERR,
				       byte);
		if (g_rand_boolean(random)) {
			wire_put(bytes, WIRE_CONTROL, line, strlen(line));
			g_string_append_printf(expected, "%u[%d]", GUEST_EXIT, i);
		}
	}
	return bytes;
}

TEST(any_split_of_any_bytes_decodes_alike)
{
	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GString) undamaged = g_string_new(NULL);
		g_autoptr(GString) bytes = random_session(random, undamaged);
		struct transcript whole, split;

		for (int i = 0; i < 20; i++)
			bytes->str[g_rand_int_range(random, 0, (int)bytes->len)] =
				(char)g_rand_int(random);
		whole = decode(bytes, NULL);
		split = decode(bytes, random);
		assert_string_equal(split.session->str, whole.session->str);
		assert_string_equal(split.messages->str, whole.messages->str);
	}
}

TEST(messages_may_land_between_any_two_bytes_of_the_session)
{
	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GString) session = g_string_new(NULL), messages = g_string_new(NULL);
		g_autoptr(GString) bytes = random_session(random, session);
		struct transcript transcript;

		for (gssize at = 0; at < (gssize)bytes->len; at += g_rand_int_range(random, 1, 6)) {
			char byte = (char)g_rand_int_range(random, 0, WIRE_STDOUT);

			g_string_insert_c(bytes, at, byte);
			g_string_append_printf(messages, "%02hhx", byte);
		}
		transcript = decode(bytes, random);
		assert_string_equal(transcript.session->str, session->str);
		assert_string_equal(transcript.messages->str, messages->str);
	}
}

TEST(a_line_gives_its_numbers)
{
	struct wire_event event = decode_line("output 245 7 18446744073709551615\n").last;

	assert_int_equal(event.kind, GUEST_OUTPUT);
	assert_int_equal(event.numbers[0], WIRE_STDOUT);
	assert_int_equal(event.numbers[1], 7);
	assert_int_equal(event.numbers[2], UINT64_MAX);
	assert_int_equal(decode_line("window 4096\n").last.numbers[1], 0);
}

TEST(an_unknown_or_unfinished_line_is_no_event)
{
	assert_string_equal(decode_line("goodbye\n").session->str, "");
	assert_string_equal(decode_line("hello").session->str, "");
}

TEST(a_reboot_within_a_byte_does_not_spoil_the_next_line)
{
	g_autoptr(GString) bytes = g_string_new(NULL);

	wire_put(bytes, WIRE_CONTROL, "exit", 4);
	g_string_truncate(bytes, bytes->len - 1);
	wire_put(bytes, WIRE_CONTROL, "hello\n", 6);
	assert_int_equal(decode(bytes, NULL).last.kind, GUEST_HELLO);
}

TEST(digits_before_the_first_channel_are_dropped)
{
	assert_string_equal(decode(g_string_new("\xf9\xfa\xfb"), NULL).session->str, "");
}
