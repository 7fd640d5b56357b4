// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* From the plugin's events to the trace's text. */
#include "external/opal-trace/opal-trace.h"
#include "opal-api.h"
#include "unit.h"

#define POWER9	0x004e1202
#define POWER10 0x00801200
#define POWER11 0x00821200

#define INIT  OPAL_IMC_COUNTERS_INIT
#define START OPAL_IMC_COUNTERS_START
#define STOP  OPAL_IMC_COUNTERS_STOP
#define NEST  OPAL_IMC_COUNTERS_NEST
#define CORE  OPAL_IMC_COUNTERS_CORE

#define STACK	    0x8000
#define INNER_STACK 0x9000

#define FOR_DIFF(selection) ((struct trace_style){ selection, true })

static struct trace *trace;
static GString *text;
static unsigned int chip_shift;

static void collect(void *context G_GNUC_UNUSED, const struct call *call G_GNUC_UNUSED,
		    const char *lines)
{
	g_string_append(text, lines);
}

static void reset(uint32_t pir, uint32_t pvr)
{
	trace_take(trace, &(struct event){ EVENT_RESET, pir, .reset = { pvr } });
}

static void begin(uint32_t pvr, struct trace_style style)
{
	text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
	chip_shift = pvr == POWER9 ? 42 : 44;
	trace = trace_new(style, collect, NULL);
	reset(0, pvr);
}

static const char *end(void)
{
	trace_end(trace);
	return text->str;
}

/* Each call comes at 1.5 s. */
#define enter(pir, stack, token, ...)                       \
	trace_take(trace, &(struct event){ EVENT_CALL, pir, \
					   .call = { 768000000, stack, token, { __VA_ARGS__ } } })

static void leave(uint32_t pir, uint64_t stack, int64_t result)
{
	trace_take(trace, &(struct event){ EVENT_RETURN, pir, .back = { stack, result } });
}

#define call(result, token, ...) (enter(0, STACK, token, __VA_ARGS__), leave(0, STACK, result))

static void store(uint32_t pir, uint64_t address, uint64_t value)
{
	trace_take(trace, &(struct event){ EVENT_STORE, pir, .access = { address, value } });
}

static uint64_t scom_address(uint64_t chip, uint64_t number)
{
	return 0x000603fc00000000 + (chip << chip_shift) + number * 8;
}

static void scom(uint32_t pir, uint32_t number, uint64_t value)
{
	store(pir, scom_address(pir >> 8, number), value);
}

/* The line for one write on chip 15, without its indent. */
static const char *line_of(uint32_t pvr, uint32_t number, uint64_t value)
{
	begin(pvr, (struct trace_style){ 0 });
	enter(0xf00, STACK, START, CORE);
	scom(0xf00, number, value);
	end();
	return g_strstrip(strchr(text->str, '\n'));
}

static const char *meaning_of(uint32_t pvr, uint32_t number, uint64_t value)
{
	return strstr(line_of(pvr, number, value), "<- ") + strlen("<- 0x0123456789abcdef ");
}

TEST(calls_that_overlap_come_out_whole)
{
	begin(POWER9, (struct trace_style){ 0 });
	enter(0, STACK, START, CORE, 0);
	enter(0x104, STACK, STOP, CORE, 0x104);
	scom(0, 0x10012200, 0xe800000000000000);
	scom(0x104, 0x10012300, 0xe000000000000000);
	leave(0x104, STACK, OPAL_HARDWARE);
	leave(0, STACK, OPAL_SUCCESS);
	assert_string_equal(
		end(),
		"1.500000 cpu 0x104 IMC_COUNTERS_STOP(type=CORE, pir=0x104) = HARDWARE\n"
		"    chip 1 core 1 HTM mode   0x10012300 <- 0xe000000000000000 stopped: enable direct-write\n"
		"1.500000 cpu 0x000 IMC_COUNTERS_START(type=CORE, pir=0) = SUCCESS\n"
		"    chip 0 core 0 HTM mode   0x10012200 <- 0xe800000000000000 running: enable direct-write post\n");
}

TEST(an_interrupted_call_shows_before_the_inner_one_and_again_when_it_returns)
{
	begin(POWER9, FOR_DIFF(TRACE_USUAL_CALLS));
	enter(0, STACK, START, CORE, 0);
	scom(0, 1, 1);
	enter(0, INNER_STACK, OPAL_SYNC_HOST_REBOOT, 0);
	leave(0, INNER_STACK, OPAL_SUCCESS);
	leave(0, INNER_STACK, OPAL_BUSY);
	scom(0, 2, 2);
	leave(0, STACK, OPAL_SUCCESS);
	assert_string_equal(end(), "IMC_COUNTERS_START(type=CORE, pir=0) unfinished\n"
				   "    chip 0 SCOM 0x00000001 <- 0x0000000000000001\n"
				   "SYNC_HOST_REBOOT() = SUCCESS\n"
				   "IMC_COUNTERS_START(type=CORE, pir=0) = SUCCESS (resumed)\n"
				   "    chip 0 SCOM 0x00000002 <- 0x0000000000000002\n");
}

TEST(a_call_that_never_returns_shows_once_and_as_soon_as_that_is_known)
{
	begin(POWER9, FOR_DIFF(TRACE_USUAL_CALLS));
	enter(4, STACK, OPAL_RETURN_CPU, 0);
	enter(0, STACK, OPAL_CEC_REBOOT, 0);
	reset(0, POWER9);
	leave(0, STACK, OPAL_SUCCESS);
	call(OPAL_SUCCESS, OPAL_SYNC_HOST_REBOOT, 0);
	enter(0, STACK, OPAL_CONSOLE_FLUSH, 0);
	assert_string_equal(end(), "RETURN_CPU() unfinished\n"
				   "CEC_REBOOT() unfinished\n"
				   "SYNC_HOST_REBOOT() = SUCCESS\n"
				   "CONSOLE_FLUSH(terminal=0) unfinished\n");
}

TEST(any_number_of_abandoned_calls_show)
{
	begin(POWER9, FOR_DIFF(TRACE_USUAL_CALLS));
	for (int i = 0; i < 100; i++)
		enter(0, STACK + i, OPAL_CEC_REBOOT, 0);
	assert_int_equal(strlen(end()), 100 * strlen("CEC_REBOOT() unfinished\n"));
}

static const char *selected(enum trace_selection selection)
{
	begin(POWER9, FOR_DIFF(selection));
	call(1, OPAL_CHECK_TOKEN, OPAL_CONSOLE_FLUSH);
	call(OPAL_SUCCESS, OPAL_POLL_EVENTS, 0x1000);
	call(0, OPAL_CHECK_TOKEN, OPAL_RTC_READ);
	call(OPAL_SUCCESS, INIT, NEST);
	enter(0, STACK, OPAL_CEC_REBOOT, 0);
	scom(0, 0x90018, 0);
	scom(0, 0x10012200, 0);
	return end();
}

#define ROUTINE_LINES \
	"CHECK_TOKEN(token=CONSOLE_FLUSH) = PRESENT\nPOLL_EVENTS(events=...) = SUCCESS\n"
#define USUAL_LINE "CHECK_TOKEN(token=RTC_READ) = ABSENT\n"
#define IMC_LINES                                                    \
	"IMC_COUNTERS_INIT(type=NEST, address=0, pir=0) = SUCCESS\n" \
	"CEC_REBOOT() unfinished\n"                                  \
	"    chip 0 core 0 HTM mode   0x10012200 <- 0x0000000000000000 stopped\n"

TEST(each_selection_has_its_calls)
{
	assert_string_equal(selected(TRACE_ALL_CALLS), ROUTINE_LINES USUAL_LINE IMC_LINES);
	assert_string_equal(selected(TRACE_USUAL_CALLS), USUAL_LINE IMC_LINES);
	assert_string_equal(selected(TRACE_IMC_CALLS), IMC_LINES);
}

TEST(what_has_no_name_is_a_number)
{
	begin(POWER9, (struct trace_style){ 0 });
	call(-34, STOP, 4, UINT64_MAX);
	call(INT64_MIN, OPAL_REINIT_CPUS, 0x102);
	call(0x41, UINT64_MAX, 1, 2, 3, 4, 5, 6, 7, 8);
	assert_string_equal(
		end(),
		"1.500000 cpu 0x000 IMC_COUNTERS_STOP(type=4, pir=-1) = -34\n"
		"1.500000 cpu 0x000 REINIT_CPUS(flags=HILE_LE|0x100) = -9223372036854775808\n"
		"1.500000 cpu 0x000 TOKEN_-1(r3=0x1, r4=0x2, r5=0x3, r6=0x4, r7=0x5, r8=0x6, r9=0x7, r10=0x8) = 0x41\n");
}

TEST(for_diff_a_page_keeps_its_name_and_a_wrong_pdbar_still_shows)
{
	begin(POWER9, FOR_DIFF(TRACE_IMC_CALLS));
	enter(0, STACK, INIT, CORE, 0x74000, 0);
	scom(0, 0x1001220b, 0x74000);
	scom(0, 0x1001230b, 0x8000000000076000);
	leave(0, STACK, OPAL_SUCCESS);
	call(OPAL_PARAMETER, INIT, CORE, 0x74008, 0);
	assert_string_equal(
		end(),
		"IMC_COUNTERS_INIT(type=CORE, address=P1, pir=0) = SUCCESS\n"
		"    chip 0 core 0 PDBAR      0x1001220b <- page=P1\n"
		"    chip 0 core 1 PDBAR      0x1001230b <- page=P2 other-bits=0x8000000000000000\n"
		"IMC_COUNTERS_INIT(type=CORE, address=P1+0x8, pir=0) = PARAMETER\n");
}

TEST(pages_beyond_the_limit_keep_their_addresses)
{
	begin(POWER9, FOR_DIFF(TRACE_IMC_CALLS));
	for (uint64_t page = 1; page <= 4097; page++)
		call(OPAL_SUCCESS, INIT, CORE, page * 0x2000);
	assert_non_null(strstr(end(), "address=P4096,"));
	assert_non_null(strstr(text->str, "address=0x2002000,"));
}

TEST(writes_beyond_the_limit_are_counted)
{
	begin(POWER9, FOR_DIFF(TRACE_IMC_CALLS));
	enter(0, STACK, START, CORE);
	for (int i = 1; i <= 4099; i++)
		scom(0, i, 0);
	assert_true(g_str_has_suffix(end(),
				     "0x00001000 <- 0x0000000000000000\n    and 3 more writes\n"));
}

TEST(a_nest_command_is_a_store_to_a_known_homer)
{
	begin(POWER10, FOR_DIFF(TRACE_IMC_CALLS));
	scom(0, 0x01010cda, 0x7f800000);
	trace_take(trace, &(struct event){ EVENT_LOAD, .access = { scom_address(3, 0x01010cda),
								   0x800000007f400000 } });
	store(0, 0x7f9bfc08, 2);
	enter(0, STACK, START, NEST);
	store(0, 0x7f9bfc08, 1);
	store(0, 0x7f5bfc08, 9);
	store(0, 0x7f1bfc08, 1);
	store(0, 0x1bfc08, 1);
	assert_string_equal(end(), "IMC_COUNTERS_START(type=NEST, pir=0) unfinished\n"
				   "    chip 0 nest command <- 1 resume\n"
				   "    chip 3 nest command <- 9 unknown\n");
}

TEST(each_register_is_named_with_its_core)
{
	static const struct {
		uint32_t pvr, number;
		const char *start;
	} cases[] = {
		{ POWER9, 0x1001260b, "chip 15 core 2 PDBAR " },
		{ POWER9, 0x15012700, "chip 15 core 23 HTM mode " },
		{ POWER9, 0x24010aa8, "chip 15 core 4 event mask " },
		{ POWER9, 0x37010aa9, "chip 15 core 23 trace " },
		{ POWER9, 0x16012200, "chip 15 SCOM " },
		{ POWER9, 0x20018680, "chip 15 SCOM " },
		{ POWER10, 0x20014680, "chip 15 core 1 HTM mode " },
		{ POWER10, 0x2101268b, "chip 15 core 6 PDBAR " },
		{ POWER10, 0x21028400, "chip 15 core 4 event mask " },
		{ POWER11, 0x27021401, "chip 15 core 31 trace " },
		{ POWER11, 0x28018680, "chip 15 SCOM " },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_memory_equal(line_of(cases[i].pvr, cases[i].number, 0), cases[i].start,
				    strlen(cases[i].start));
}

TEST(power10_has_two_ways_to_run_and_power9_has_one)
{
	assert_string_equal(meaning_of(POWER10, 0x20018680, 0xe800000000000000),
			    "running: enable direct-write post");
	assert_string_equal(meaning_of(POWER10, 0x20018680, 0x9000000000000000),
			    "running: enable start");
	assert_string_equal(meaning_of(POWER10, 0x20018680, 0x8000000000000000), "stopped: enable");
	assert_string_equal(meaning_of(POWER10, 0x20018680, 0x1000000000000000), "stopped: start");
	assert_string_equal(meaning_of(POWER9, 0x10012200, 0x9000000000000000),
			    "stopped: enable other-bits=0x1000000000000000");
}

TEST(the_fields_of_the_event_mask_and_the_trace_register_are_named)
{
	assert_string_equal(meaning_of(POWER9, 0x20010aa8, 0x0402010000000000),
			    "groups=0x010,0x020,0x040");
	assert_string_equal(meaning_of(POWER9, 0x20010aa9, 0x7fffffc142020000),
			    "sample-on=cpmc2 period=250 cpmc1-event=4 cpmc2-event=2 ring=256KiB");
	assert_string_equal(meaning_of(POWER10, 0x20028401, 0x3fffffc142024000),
			    "sample-on=cpmc1 period=250 cpmc1-event=4 cpmc2-event=2 ring=1024KiB");
}
