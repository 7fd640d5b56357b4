// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* How the window follows loss, and how transfers share a link with a short queue. */
#include "rig.h"

#define MESSAGE	    65536
#define PACKET_TIME MICROSECONDS(10)

/* How many packets the client sends before it needs an ACK. */
static unsigned int window_now(void)
{
	unsigned int sent;

	network_run(RUD_MS(1));
	net.sent_count = 0;
	post(request_for(RUD_WRITE, 0, RUD_MAX_WINDOW * 1024));
	network_run(1);
	sent = count_sent(CLIENT, PDS_REQUEST);
	assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
	return sent;
}

static bool drops_three(const struct sent *sent)
{
	return sent->by == CLIENT && !(sent->packet.flags & PDS_RETX) &&
	       sent->packet.psn - PSN(8) < 3;
}

TEST(the_losses_of_one_window_halve_it_once_and_it_grows_back)
{
	start_open();
	net.drops = drops_three;
	assert_int_equal(outcome_of(request_for(RUD_WRITE, 0, MESSAGE)), RUD_SUCCESS);
	assert_int_equal(window_now(), RUD_MAX_WINDOW / 2);
	for (int i = 0; i < 8; i++)
		assert_int_equal(outcome_of(request_for(RUD_WRITE, 0, REGION)), RUD_SUCCESS);
	assert_int_equal(window_now(), RUD_MAX_WINDOW);
}

TEST(a_congestion_mark_halves_the_window)
{
	struct packet ack;

	start_open();
	post(request_for(RUD_WRITE, 0, 8));
	network_run(1);
	ack = ack_packet(1);
	ack.flags = ACK_MARKED;
	tell(CLIENT, ack);
	await(CLIENT);
	assert_int_equal(window_now(), RUD_MAX_WINDOW / 2);
}

TEST(a_long_silence_leaves_the_smallest_window)
{
	start_playing(SERVER, usual_config());
	post(request_for(RUD_WRITE, 0, 8));
	network_run(RUD_MS(1000));
	SERVER->cut_off = false;
	await(CLIENT);
	assert_int_equal(window_now(), 8);
}

static void start_flow(uint32_t number, enum rud_operation operation, int flow)
{
	struct rud_request request = request_for(operation, 0, MESSAGE);

	request.id = flow;
	for (int i = 0; i < 4; i++)
		assert_int_equal(rud_post(CLIENT->endpoint, number, &request), 0);
}

/* Keeps each flow busy, and counts the packets that it gets through. */
static void run_flows(uint64_t ticks, uint64_t packets[2])
{
	struct rud_completion done;

	packets[0] = packets[1] = 0;
	for (uint64_t until = net.now + ticks; network_step(until);)
		while (rud_cq_poll(CLIENT->cq, &done)) {
			struct rud_request next = request_for(done.operation, 0, MESSAGE);

			assert_int_equal(done.status, RUD_SUCCESS);
			packets[done.id] += MESSAGE / 1024;
			next.id = done.id;
			assert_int_equal(rud_post(CLIENT->endpoint, done.connection, &next), 0);
		}
}

/* Every packet takes the same time here, so a READ's ACKs and requests fill the other way. */
TEST(a_second_flow_gets_its_share_of_a_bottleneck_and_little_is_lost)
{
	static const unsigned int queue_limits[] = { 24, 64 };
	const uint64_t span = RUD_MS(300), capacity = span / PACKET_TIME;

	for (enum rud_operation op = RUD_WRITE; op <= RUD_READ; op++)
		for_each_item(limit, queue_limits) {
			uint64_t packets[2], resends;

			start();
			net.delay = MICROSECONDS(200);
			net.spacing = PACKET_TIME;
			net.queue_limit = *limit;
			start_flow(connection, op, 0);
			run_flows(RUD_MS(50), packets);
			start_flow(connect_with(0), op, 1);
			run_flows(span, packets);

			resends = STATISTICS(CLIENT)->resends + STATISTICS(SERVER)->resends;
			assert_in_range(resends, 1, capacity / 20);
			assert_in_range(packets[0], packets[1] / 2, packets[1] * 2);
			assert_in_range(packets[0] + packets[1], capacity * 6 / 10, capacity);
		}
}
