// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The host's end of the window, with a file in place of the guest's RAM. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rig.h"
#include "run/window.h"

#define TOKEN	 0x1234
#define HEADER	 WINDOW_PAGE_SIZE
#define RAM_SIZE (WINDOW_SIZE + 2 * WINDOW_PAGE_SIZE)

static struct window window;
static struct window_header *header;
static char *ram;

static uint64_t *page(size_t index)
{
	return (void *)(ram + le64toh(header->pages[index]));
}

/* The pages lie in reverse order, since a guest's need not follow each other. */
static void offer(void)
{
	window = (struct window){ .ram = memfd_create("ram", 0) };
	assert_int_equal(ftruncate(window.ram, RAM_SIZE), 0);
	ram = mmap(NULL, RAM_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, window.ram, 0);
	header = (void *)(ram + HEADER);
	header->token = htole64(TOKEN);
	for (size_t i = 0; i < WINDOW_PAGES; i++) {
		header->pages[i] = htole64(RAM_SIZE - (i + 1) * WINDOW_PAGE_SIZE);
		*page(i) = htole64(TOKEN);
	}
}

static gboolean opens(uint64_t address, uint64_t token)
{
	window_open(&window, address, token);
	return window.address != 0;
}

TEST(a_true_offer_is_answered)
{
	offer();
	assert_true(opens(HEADER, TOKEN));
	assert_int_equal(le64toh(header->answers), 1);
}

TEST(an_offer_whose_pages_are_not_in_the_file_is_ignored)
{
	offer();
	assert_false(opens(HEADER, TOKEN + 1));
	assert_false(opens(RAM_SIZE, TOKEN));
	*page(WINDOW_PAGES - 1) = 0;
	assert_false(opens(HEADER, TOKEN));
	header->pages[WINDOW_PAGES - 1] = htole64(RAM_SIZE);
	assert_false(opens(HEADER, TOKEN));
	assert_int_equal(header->answers, 0);
}

TEST(output_is_taken_only_as_it_was_announced)
{
	static uint64_t data[2 * WINDOW_PAGE_SIZE / sizeof(uint64_t)] = { 1, [600] = 2 };
	uint64_t size = sizeof(data) - 3, sum = window_checksum(data, size);
	g_autoptr(GString) out = g_string_new(NULL);

	offer();
	assert_true(opens(HEADER, TOKEN));
	memcpy(page(0), data, WINDOW_PAGE_SIZE);
	memcpy(page(1), (char *)data + WINDOW_PAGE_SIZE, WINDOW_PAGE_SIZE);
	assert_false(window_read(&window, size, sum + 1, out));
	assert_false(window_read(&window, WINDOW_SIZE + 1, sum, out));
	assert_true(window_read(&window, size, sum, out));
	assert_int_equal(out->len, size);
	assert_memory_equal(out->str, data, size);
}

TEST(a_long_answer_comes_in_parts_and_ends_with_an_empty_one)
{
	char *data = g_malloc0(WINDOW_SIZE + 5);

	data[WINDOW_SIZE] = 'x';
	offer();
	assert_true(opens(HEADER, TOKEN));
	window_send(&window, g_bytes_new_take(data, WINDOW_SIZE + 5));
	assert_int_equal(le64toh(header->answer_size), WINDOW_SIZE);
	assert_int_equal(le64toh(header->answers), 0);
	window_send_more(&window);
	assert_int_equal(le64toh(header->answer_size), 5);
	assert_int_equal(*(char *)page(0), 'x');
	window_send_more(&window);
	assert_int_equal(header->answer_size, 0);
}

TEST(after_a_reboot_the_pages_are_left_to_the_new_kernel)
{
	offer();
	assert_true(opens(HEADER, TOKEN));
	header->beats = htole64(7);
	assert_int_equal(window_beats(&window), 7);
	header->token = 0;
	window_answer(&window, "data", 4);
	window_ask_to_stop(&window);
	assert_int_equal(le64toh(*page(0)), TOKEN);
	assert_int_equal(header->stop, 0);
	assert_int_equal(window_beats(&window), 0);
}
