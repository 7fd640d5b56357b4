// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The log's ring, as Linux reads it, and its lines on the console. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "deadline.h"
#include "fake-processor.h"
#include "lib/byte-order.h"
#include "log.h"
#include "uart.h"
#include "unit.h"

static char console[1024];
static size_t console_room = SIZE_MAX;
static unsigned int console_writes;

size_t uart_write(const char *bytes, size_t size, uint64_t timeout)
{
	(void)timeout;
	size = MINIMUM(size, console_room);
	snprintf(console, sizeof(console), "%.*s", (int)size, bytes);
	console_writes++;
	return size;
}

/* The log's text, oldest first, by the descriptor's published offsets. */
static const char *read_log(void)
{
	static char text[0x10001];
	const char *descriptor = (const char *)log_descriptor();
	const char *ring = (const char *)load_be(descriptor + 8, 8);
	uint32_t size = load_be(descriptor + 24, 4), position = load_be(descriptor + 32, 4);
	uint32_t end = position & 0xffffff, older = position >> 31 ? size - end : 0;

	assert_int_equal(load_be(descriptor, 8), 0x6630696567726173);
	assert_int_equal(size, sizeof(text) - 1);
	memcpy(text, ring + end, older);
	memcpy(text + older, ring, end);
	text[older + end] = '\0';
	return text;
}

static void assert_log_ends_with(const char *end)
{
	const char *text = read_log();

	assert_true(strlen(text) >= strlen(end));
	assert_string_equal(text + strlen(text) - strlen(end), end);
}

TEST(a_line_has_its_time_and_level_and_no_control_character)
{
	fake_timebase_set_step(SECS(12) + USECS(345));
	log_warning("a\n%s %d", "b\033", 7);
	assert_log_ends_with("[   12.000345,4] a?b? 7\n");
	assert_string_equal(console, "[   12.000345,4] a?b? 7\r\n");
	fake_timebase_set_step(0);
}

TEST(a_line_that_is_too_long_is_cut_and_still_ends)
{
	log_info("%01000d", 0);
	assert_log_ends_with("000\n");
	assert_int_equal(strlen(console), 319 + 2);
	assert_string_equal(console + 318, "0\r\n");
}

TEST(a_stuck_console_is_tried_once_and_the_ring_still_gets_every_line)
{
	console_room = 3;
	console_writes = 0;
	log_info("first");
	log_info("second");
	assert_int_equal(console_writes, 1);
	assert_log_ends_with("] second\n");

	console_room = SIZE_MAX;
	log_to_console(true);
	log_info("third");
	assert_int_equal(console_writes, 2);
}

TEST(a_full_ring_drops_its_oldest_text_and_keeps_the_rest_in_order)
{
	const char *at;

	log_to_console(false);
	for (int i = 0; i < 5000; i++)
		log_info("line %d", i);
	at = read_log();
	assert_int_equal(strlen(at), 0x10000);
	assert_null(strstr(at, "line 1000\n"));
	for (int i = 3000; i < 5000; i++) {
		char line[32];

		snprintf(line, sizeof(line), "] line %d\n", i);
		at = strstr(at, line);
		assert_non_null(at);
	}
}

static void *log_500_lines(void *name)
{
	for (int i = 0; i < 500; i++)
		log_info("%s", (const char *)name);
	return NULL;
}

TEST(lines_from_two_threads_at_once_are_all_there_and_whole)
{
	static char names[2][16] = { "one thread", "another thread" };
	pthread_t threads[2];

	log_to_console(false);
	for (int i = 0; i < 2; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, log_500_lines, names[i]), 0);
	for (int i = 0; i < 2; i++)
		assert_int_equal(pthread_join(threads[i], NULL), 0);
	for (int i = 0; i < 2; i++) {
		char line[64];
		int count = 0;

		snprintf(line, sizeof(line), ",6] %s\n", names[i]);
		for (const char *at = read_log(); (at = strstr(at, line)); at++)
			count++;
		assert_int_equal(count, 500);
	}
}
