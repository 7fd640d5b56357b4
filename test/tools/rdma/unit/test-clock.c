// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The clock page, and the stamps of completions. */
#include "rig.h"

#include <infiniband/mlx5dv.h>
#include <rdma/mlx5-abi.h>
#include <signal.h>
#include <unistd.h>

#define EPOCH 1000000000000ull

static struct rud_clock_page page;

static uint64_t time_of(uint64_t stamp)
{
	uint64_t nanoseconds;

	assert_int_equal(rud_clock_to_nanoseconds(&page, stamp & STAMP_MASK, &nanoseconds), 0);
	return nanoseconds;
}

#define assert_same_place(field)                                 \
	assert_int_equal(offsetof(struct rud_clock_page, field), \
			 offsetof(struct mlx5_ib_clock_info, field))

TEST(the_page_is_laid_out_as_linuxs)
{
	assert_int_equal(sizeof(page), 56);
	assert_same_place(sign);
	assert_same_place(nsec);
	assert_same_place(cycles);
	assert_same_place(frac);
	assert_same_place(mult);
	assert_same_place(shift);
	assert_same_place(mask);
	assert_same_place(overflow_period);
}

TEST(the_vectors_hold_on_both_sides_of_a_wrap)
{
	rud_clock_set(&page, 0xffffffffff00, EPOCH);
	assert_int_equal(page.mult, 32768000);
	assert_int_equal(page.shift, 24);
	assert_int_equal(time_of(0x100), EPOCH + 1000);
	assert_int_equal(time_of(0xfffffffffd00), EPOCH - 1000);
}

TEST(it_agrees_with_mlx5dv_exactly_in_the_future_and_within_1_ns_in_the_past)
{
	for (int i = 0; i < 100000; i++) {
		uint64_t now = (uint64_t)network_random(~0u) << 16;
		uint64_t away = 2 + 100ull * network_random(~0u);
		struct mlx5dv_clock_info theirs;

		rud_clock_set(&page, now, 100 * EPOCH);
		page.frac = network_random(1 << 24);
		theirs = (struct mlx5dv_clock_info){ .nsec = page.nsec,
						     .last_cycles = page.cycles,
						     .frac = page.frac,
						     .mult = page.mult,
						     .shift = page.shift,
						     .mask = page.mask };
		assert_int_equal(time_of(now + away), mlx5dv_ts_to_ns(&theirs, now + away));
		assert_in_range(mlx5dv_ts_to_ns(&theirs, now - away) - time_of(now - away), 0, 1);
	}
}

TEST(a_stamp_1200_seconds_away_does_not_overflow)
{
	rud_clock_set(&page, 0, 2 * EPOCH);
	assert_int_equal(time_of(RUD_MS(1200000)), 2 * EPOCH + 1200000000000);
	assert_int_equal(time_of(-RUD_MS(1200000)), 2 * EPOCH - 1200000000000);
}

TEST(a_past_stamp_rounds_down_and_does_not_underflow_on_a_fast_clock)
{
	rud_clock_set(&page, 100, EPOCH);
	assert_int_equal(time_of(99), EPOCH - 2);
	page.mult = 1 << 22;
	page.frac = 3 << 22;
	assert_int_equal(time_of(99), EPOCH);
	assert_int_equal(time_of(96), EPOCH - 1);
}

TEST(an_impossible_page_is_refused)
{
	static const struct rud_clock_page pages[] = {
		{ .mult = 0, .shift = 24, .mask = STAMP_MASK },
		{ .mult = 1, .shift = 45, .mask = STAMP_MASK },
		{ .mult = 1, .shift = 24, .mask = UINT64_MAX },
		{ .mult = 1, .shift = 24, .mask = 0xff00 },
	};
	uint64_t value, mask;

	for_each_item(bad, pages) {
		assert_int_equal(rud_clock_to_nanoseconds(bad, 0, &value), -EINVAL);
		assert_int_equal(rud_clock_describe(bad, &value, &mask), -EINVAL);
	}
}

#define UPDATES 2000

static volatile sig_atomic_t updates;

/* Each version of the page describes the same clock. */
static void update_page(int signal)
{
	(void)signal;
	updates++;
	rud_clock_set(&page, 512ull * updates, EPOCH + 1000ull * updates);
}

/* A signal lands in the middle of a read even when no second CPU is free. */
TEST(a_reader_never_sees_half_an_update)
{
	uint64_t nanoseconds, torn = 0;

	page.sign = 0;
	rud_clock_set(&page, 0, EPOCH);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = update_page }, NULL);
	ualarm(100, 100);
	while (updates < UPDATES)
		torn += !rud_clock_to_nanoseconds(&page, 0, &nanoseconds) && nanoseconds != EPOCH;
	ualarm(0, 0);
	assert_int_equal(torn, 0);
	assert_int_equal(page.sign, 2 * (updates + 1));
}

TEST(the_rate_and_the_mask_can_be_queried)
{
	uint64_t khz, mask;

	start();
	assert_int_equal(rud_query_clock(CLIENT->endpoint, &khz, &mask), 0);
	assert_int_equal(khz, 512000);
	assert_int_equal(mask, 0xffffffffffff);
	net.clock.mult = 6 << 24; /* 166666.67 kHz */
	rud_query_clock(CLIENT->endpoint, &khz, &mask);
	assert_int_equal(khz, 166667);
}

TEST(without_a_page_there_are_no_stamps)
{
	struct rud_config config = rud_config_default();
	struct rud_endpoint *endpoint;
	uint64_t khz = 1, mask = 1;
	struct rud_cq *cq;

	assert_int_equal(rud_endpoint_create(&config, NULL, &endpoint), 0);
	assert_int_equal(rud_query_clock(endpoint, &khz, &mask), 0);
	assert_int_equal(khz | mask, 0);
	assert_int_equal(rud_cq_create(endpoint, 1, RUD_CQ_RAW_STAMP, &cq), -EOPNOTSUPP);
	assert_int_equal(rud_cq_create(endpoint, 1, RUD_CQ_WALL_CLOCK, &cq), -EOPNOTSUPP);
	assert_int_equal(rud_cq_create(endpoint, 1, 0, &cq), 0);
	rud_endpoint_destroy(endpoint);
}

TEST(a_raw_stamp_of_48_bits_and_the_wall_clock_are_requested_separately)
{
	for (unsigned int flags = 0; flags < 4; flags++) {
		struct rud_completion completion;

		start();
		net.now = (5ull << 48) + 512000 - 4 * net.delay;
		assert_int_equal(rud_cq_create(CLIENT->endpoint, 1, flags, &CLIENT->cq), 0);
		connection = connect_with(0);
		post(request_for(RUD_WRITE, 0, 8));
		completion = await(CLIENT);
		assert_int_equal(completion.stamp, flags & RUD_CQ_RAW_STAMP ? 512000 : 0);
		assert_int_equal(completion.nanoseconds, flags & RUD_CQ_WALL_CLOCK ? 1000000 : 0);
	}
}

TEST(each_request_has_the_stamp_of_the_ack_that_covered_it_however_late_the_poll)
{
	uint64_t first;

	start_playing(SERVER, usual_config());
	/* Requests, packets and completions are all numbered differently. */
	for (int i = 0; i < 6; i++) {
		struct rud_request request = request_for(RUD_WRITE, 8 * i, 2048);

		request.unsignalled = i == 1;
		post(request);
	}
	network_run(1000);
	first = net.now;
	tell(CLIENT, ack_packet(7));
	net.now += 777;
	tell(CLIENT, ack_packet(12));
	network_run(RUD_MS(1000));
	for (int i = 0; i < 6; i += 1 + !i) {
		struct rud_completion completion = await(CLIENT);

		assert_int_equal(completion.id, 8 * i);
		assert_int_equal(completion.stamp, first + (i < 3 ? 0 : 777));
	}
	assert_no_completion(CLIENT);
}

TEST(a_read_has_the_stamp_of_the_data_that_came_last)
{
	uint64_t began, stamp;

	start_open();
	began = net.now;
	drop_once(SERVER, PDS_REQUEST, PSN(1));
	post(request_for(RUD_READ, 0, 4096));
	while (memcmp(local, remote, 4096) != 0)
		assert_true(network_step(began + RUD_MS(1000)));
	stamp = net.now;
	assert_true(stamp > began + 2 * net.delay);
	network_run(RUD_MS(10));
	assert_int_equal(await(CLIENT).stamp, stamp);
}

TEST(a_write_with_header_data_completes_once_with_the_stamp_of_its_last_packet)
{
	struct rud_completion completion;
	struct rud_request request;
	uint64_t stamp;

	start_open();
	drop_once(CLIENT, PDS_REQUEST, PSN(2));
	request = request_for(RUD_WRITE, 8, 4096);
	request.has_header_data = true;
	request.header_data = 0x1122334455667788;
	post(request);
	while (memcmp(local + 8, remote + 8, 4096) != 0) {
		assert_no_completion(SERVER);
		assert_true(network_step(RUD_MS(5000)));
	}
	stamp = net.now;
	network_run(RUD_MS(10));
	completion = await(SERVER);
	assert_int_equal(completion.operation, RUD_INCOMING_WRITE);
	assert_int_equal(completion.header_data, 0x1122334455667788);
	assert_int_equal(completion.length, 4096);
	assert_int_equal(completion.stamp, stamp);
	assert_no_completion(SERVER);
}

TEST(a_busy_page_keeps_the_completion_and_each_poll_reads_the_page_anew)
{
	struct rud_completion completion;

	start();
	post(request_for(RUD_WRITE, 40, 8));
	network_run(RUD_MS(1));
	net.clock.sign++;
	assert_int_equal(rud_cq_poll(CLIENT->cq, &completion), -EBUSY);
	rud_clock_set(&net.clock, RUD_MS(1000), EPOCH);
	assert_int_equal(rud_cq_poll(CLIENT->cq, &completion), 1);
	assert_int_equal(completion.id, 40);
	assert_int_equal(completion.nanoseconds, EPOCH + 200000);
}

TEST(a_flushed_request_is_stamped_when_it_is_flushed)
{
	struct rud_completion completion;

	start_playing(SERVER, usual_config());
	post(request_for(RUD_WRITE, 0, 8));
	network_run(RUD_MS(50));
	rud_advance(CLIENT->endpoint, net.now);
	assert_int_equal(rud_abort(CLIENT->endpoint, connection), 0);
	completion = await(CLIENT);
	assert_int_equal(completion.status, RUD_FLUSHED);
	assert_int_equal(completion.stamp, net.now);
}
