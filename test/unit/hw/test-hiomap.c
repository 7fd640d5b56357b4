// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Reading the flash through a BMC, which may be slow, wrong or missing. */
#include <string.h>

#include "deadline.h"
#include "fake-bmc.h"
#include "fake-machine.h"
#include "fake-processor.h"
#include "hiomap.h"
#include "ipmi.h"
#include "lib/bits.h"
#include "lib/partition.h"
#include "unit.h"

static uint8_t content[256 * KIB], copy[sizeof(content)];
static struct flash flash;

static void attach(void)
{
	for (size_t i = 0; i < sizeof(content); i++)
		content[i] = i % 251;
	fake_processor_reset(FAKE_POWER9);
	fake_timebase_set_step(MSECS(1));
	fake_bmc = (struct fake_bmc){
		.flash = content, .size = sizeof(content), .block_shift = 12, .window_blocks = 1
	};
	ipmi_init(FAKE_BMC_PORT);
}

static bool read_back(uint64_t offset, size_t size)
{
	memset(copy, 0, size);
	if (!flash.read(&flash, offset, copy, size, &unit_why))
		return false;
	assert_memory_equal(copy, content + offset, size);
	return true;
}

/* Four requests: version, size, and a window on each side of a border. */
static bool open_and_read(void)
{
	return hiomap_open(&flash, &unit_why) && read_back(0xffd, 7);
}

TEST(reads_follow_small_moving_windows_and_never_ask_to_write)
{
	for (unsigned int shift = 12; shift <= 16; shift += 2) {
		for (unsigned int blocks = 1; blocks <= 81; blocks *= 3) {
			attach();
			fake_bmc.block_shift = shift;
			fake_bmc.window_blocks = blocks;
			assert_true(open_and_read());
			assert_int_equal(flash.size, sizeof(content));
			assert_true(read_back(sizeof(content) - 1, 1));
			assert_true(read_back(1, sizeof(content) - 1));
			hiomap_close();
			assert_int_equal(fake_bmc.window_size, 0);
			assert_false(fake_bmc.host_busy);
		}
	}
}

TEST(a_read_within_the_open_window_needs_no_request)
{
	attach();
	assert_true(open_and_read() && read_back(0x1000, 0x1000));
	assert_int_equal(fake_bmc.requests, 4);
}

static void assert_spoiling_refused(unsigned int request, unsigned int byte, uint8_t bits,
				    const char *words)
{
	attach();
	fake_bmc.spoiled_request = request;
	fake_bmc.spoiled_byte = byte;
	fake_bmc.spoiled_bits = bits;
	assert_refused(open_and_read(), words);
	assert_memory_equal(unit_why.text, "HIOMAP: ", 8);
	assert_true(open_and_read());
}

TEST(a_bad_reply_to_any_request_is_refused_and_a_retry_works)
{
	for (unsigned int request = 1; request <= 4; request++) {
		assert_spoiling_refused(request, 0, 0xf0, "bytes long");
		assert_spoiling_refused(request, 0, request > 2 ? 12 : 10, "0 bytes long");
		assert_spoiling_refused(request, 0, request > 2 ? 7 : 13,
					"malformed"); /* a byte short */
		for (unsigned int byte = 1; byte <= 3; byte++)
			assert_spoiling_refused(request, byte, 4, "another");
		assert_spoiling_refused(request, 4, 0xc1, "code 0xc1");
		assert_spoiling_refused(request, 5, 1, "malformed");
		assert_spoiling_refused(request, 6, 1, "malformed");
	}
}

TEST(an_unusable_version_block_size_or_window_is_refused)
{
	assert_spoiling_refused(1, 7, 0x03, "version 1");
	assert_spoiling_refused(1, 8, 12 ^ 11, "shift 11");
	assert_spoiling_refused(1, 8, 12 ^ 25, "shift 25");
	assert_spoiling_refused(3, 9, 1, "does not reach"); /* empty */
	assert_spoiling_refused(3, 11, 1, "does not reach"); /* too late */
	assert_spoiling_refused(4, 11, 1, "does not reach"); /* too early */
}

TEST(a_silent_or_absent_bmc_costs_one_second)
{
	for (unsigned int request = 0; request <= 4; request++) {
		attach();
		fake_bmc.absent = !request;
		fake_bmc.silent_from = request;
		assert_refused(open_and_read(), request ? "does not answer" : "absent");
		hiomap_close();
		assert_in_range(fake_timebase_peek(), SECS(1), MSECS(1100));
	}
}

TEST(a_slow_reply_is_awaited_and_a_late_one_is_not_taken_for_the_next)
{
	attach();
	fake_bmc.reply_delay = MSECS(990);
	assert_true(open_and_read());
	fake_bmc.reply_delay = MSECS(1500);
	assert_refused(open_and_read(), "does not answer");
	fake_bmc.reply_delay = MSECS(900);
	assert_true(open_and_read());
}

TEST(a_host_busy_flag_left_from_before_a_reset_is_cleared)
{
	attach();
	fake_bmc.host_busy = true;
	assert_true(open_and_read());
	assert_false(fake_bmc.host_busy);
}
