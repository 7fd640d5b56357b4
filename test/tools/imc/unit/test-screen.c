// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What imc top sends to the terminal for a frame. */
#include <unistd.h>

#include "external/imc/top/screen.h"
#include "samples.h"

#define WHOLE_FRAME "\033(B\033[m\033[1;1H\033[K\033[2;1Hrate 12\033[K\033[3;1H\033[K"

static struct screen screen;

static void show(const char *line, FILE *out)
{
	FILE *real = stdout;

	screen_move(&screen, 1, 0);
	screen_print(&screen, NORMAL, "%s", line);
	stdout = out;
	screen_show(&screen);
	stdout = real;
}

static const char *frame(const char *line)
{
	static char *sent;

	free(sent);
	sent = PRINTED(show(line, out));
	return sent;
}

TEST(a_frame_sends_only_the_cells_that_changed)
{
	screen_reset(&screen);
	frame("rate 12");
	assert_string_equal(frame("rate 12"), "");
	assert_string_equal(frame("rate 3"), "\033[2;6H3 ");
}

TEST(a_frame_is_whole_after_a_reset_and_after_five_seconds)
{
	const char *sent;

	for (int reset = 0; reset < 2; reset++) {
		screen_reset(&screen);
		sent = frame("rate 12");
		assert_contains(sent, WHOLE_FRAME);
	}
	usleep(4900000);
	assert_string_equal(frame("rate 12"), "");
	usleep(200000);
	sent = frame("rate 12");
	assert_contains(sent, WHOLE_FRAME);
}
