// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* When a target acknowledges and refuses. The test plays the initiator. */
#include "rig.h"

static void play_client(void)
{
	start_playing(CLIENT, usual_config());
}

static int packets_for_an_ack(uint32_t trigger, uint32_t minimum, uint32_t size)
{
	struct rud_config config = usual_config();
	int n = 0;

	config.ack_trigger = trigger;
	config.ack_minimum = minimum;
	start_playing(CLIENT, config);
	do
		tell(SERVER, write_packet(++n, 0, size));
	while (!net.sent_count && n < 1000);
	assert_acked(n, n);
	return n;
}

TEST(by_default_16_kib_draw_an_ack_and_a_packet_counts_for_1_kib)
{
	struct rud_config config = rud_config_default();

	assert_int_equal(packets_for_an_ack(config.ack_trigger, config.ack_minimum, 8), 16);
	assert_int_equal(packets_for_an_ack(config.ack_trigger, config.ack_minimum, 4096), 4);
}

TEST(the_trigger_and_the_minimum_can_be_set)
{
	assert_int_equal(packets_for_an_ack(0, 0, 8), 1);
	assert_int_equal(packets_for_an_ack(32768, 1024, 1024), 32);
	assert_int_equal(packets_for_an_ack(16384, 2048, 8), 8);
	assert_int_equal(packets_for_an_ack(800, 0, 8), 100);
}

TEST(the_first_packet_is_acknowledged_at_once)
{
	struct packet first = write_packet(0, PDS_SYN, 8);

	start();
	first.source = 1;
	first.ses.key = stag;
	tell(SERVER, first);
	assert_acked(0, 0);
}

TEST(a_request_for_an_ack_and_a_resend_are_acknowledged_at_once)
{
	play_client();
	tell(SERVER, write_packet(1, PDS_AR, 8));
	assert_acked(1, 1);
	tell(SERVER, write_packet(2, PDS_RETX, 8));
	assert_acked(2, 2);
	assert_true(the_answer()->flags & PDS_RETX);
}

TEST(a_late_packet_is_acknowledged_at_once_if_the_highest_asked)
{
	play_client();
	tell(SERVER, write_packet(2, PDS_AR, 8));
	assert_acked(2, 0);
	assert_int_equal(the_answer()->sack, 2);
	tell(SERVER, write_packet(1, 0, 8));
	assert_acked(1, 2);
}

TEST(a_tail_that_asks_for_no_ack_gets_one_from_the_timer)
{
	play_client();
	tell(SERVER, write_packet(1, 0, 8));
	assert_int_equal(net.sent_count, 0);
	network_run(usual_config().ack_delay + 1);
	assert_acked(1, 1);
}

TEST(a_duplicate_in_the_window_is_acknowledged_and_not_executed)
{
	play_client();
	tell(SERVER, write_packet(2, 0, 8));
	remote[0] = 0;
	tell(SERVER, write_packet(2, 0, 8));
	assert_acked(2, 0);
	assert_int_equal(remote[0], 0);
	assert_int_equal(STATISTICS(SERVER)->duplicates, 1);
}

TEST(the_window_is_the_128_psns_after_cack)
{
	play_client();
	tell(SERVER, write_packet(0, 0, 8));
	assert_acked(0, 0);
	tell(SERVER, write_packet(129, PDS_AR, 8));
	assert_nacked(NACK_OUTSIDE_WINDOW);
	assert_int_not_equal(remote[0], FILL);
	tell(SERVER, write_packet(128, PDS_AR, 8));
	assert_acked(128, 0);
	assert_int_equal(remote[0], FILL);
}

TEST(a_duplicate_up_to_a_window_behind_is_acknowledged_with_its_own_psn)
{
	play_client();
	for (int n = 1; n <= 200; n++)
		tell(SERVER, write_packet(n, 0, 8));
	tell(SERVER, write_packet(73, 0, 8));
	assert_acked(73, 200);
	tell(SERVER, write_packet(72, 0, 8));
	assert_nacked(NACK_OUTSIDE_WINDOW);
}

TEST(a_syn_outside_the_window_is_a_bad_syn)
{
	play_client();
	tell(SERVER, write_packet(129, PDS_SYN, 8));
	assert_nacked(NACK_BAD_SYN);
}

TEST(a_packet_that_cannot_be_delivered_is_not_marked_as_received)
{
	struct packet packet;

	play_client();
	for (int n = 1; n <= QUEUE_DEPTH + 1; n++) {
		packet = write_packet(n, PDS_AR, 8);
		packet.ses.flags |= SES_HD;
		remote[0] = 0;
		tell(SERVER, packet);
	}
	assert_nacked(NACK_NO_BUFFER);
	assert_int_equal(remote[0], 0);
	await(SERVER);
	tell(SERVER, packet);
	assert_acked(QUEUE_DEPTH + 1, QUEUE_DEPTH + 1);
	assert_int_equal(remote[0], FILL);
}

TEST(a_congestion_mark_is_echoed_at_once)
{
	play_client();
	tell_with_tos(SERVER, write_packet(1, 0, 8), 2);
	assert_int_equal(net.sent_count, 0);
	tell_with_tos(SERVER, write_packet(2, 0, 8), 3);
	assert_acked(2, 2);
	assert_true(the_answer()->flags & ACK_MARKED);
}

static void have_psn_1_refused(void)
{
	struct packet packet;

	play_client();
	packet = write_packet(1, 0, 8);
	packet.ses.key++;
	tell(SERVER, packet);
	assert_acked(1, 0);
	assert_int_equal(the_answer()->flags & ACK_WANTS, ACK_WANTS_CLEAR);
}

TEST(an_error_is_kept_and_holds_cack_back_until_a_clear)
{
	have_psn_1_refused();
	tell(SERVER, write_packet(2, PDS_AR, 8));
	assert_acked(2, 0);
	assert_int_equal(the_answer()->sack, 2);
	tell(SERVER, write_packet(1, PDS_RETX, 8));
	assert_int_equal(the_answer()->ses.code, 0x1c);
	tell(SERVER, control_packet(CONTROL_CLEAR, 1));
	assert_acked(2, 2);
}

TEST(a_request_carries_a_clear_too)
{
	struct packet packet;

	have_psn_1_refused();
	packet = write_packet(2, PDS_AR, 8);
	packet.clear = PSN(1);
	tell(SERVER, packet);
	assert_acked(2, 2);
}

TEST(an_ack_request_tells_whether_a_packet_arrived)
{
	play_client();
	tell(SERVER, control_packet(CONTROL_ACK_REQUEST, 0));
	assert_acked(0, 0);
	tell(SERVER, control_packet(CONTROL_ACK_REQUEST, 1));
	assert_nacked(NACK_NEVER_RECEIVED);
}

TEST(wrong_ids_draw_nacks_and_change_nothing)
{
	struct packet packet;

	play_client();
	packet = write_packet(1, 0, 8);
	packet.source++;
	tell(SERVER, packet);
	assert_nacked(NACK_MISMATCH);
	packet.destination++;
	tell(SERVER, packet);
	assert_nacked(NACK_UNKNOWN_ID);
	assert_int_equal(the_answer()->source, 0);
	assert_int_not_equal(remote[0], FILL);
}

TEST(a_close_is_acknowledged_again_and_nothing_after_it_is_executed)
{
	play_client();
	for (int i = 0; i < 2; i++) {
		tell(SERVER, control_packet(CONTROL_CLOSE, 1));
		assert_acked(1, 1);
		assert_int_equal(STATISTICS(SERVER)->connections, 0);
	}
	tell(SERVER, write_packet(2, 0, 8));
	assert_nacked(NACK_CLOSING);
	tell(SERVER, write_packet(0, PDS_SYN, 8));
	assert_int_not_equal(remote[0], FILL);
}

TEST(the_ack_of_a_probe_echoes_its_cookie)
{
	struct packet probe;

	start_playing(CLIENT, usual_config());
	probe = control_packet(CONTROL_PROBE, 0);
	probe.cookie = 0xbeef;
	tell(SERVER, probe);
	assert_true(the_answer()->flags & ACK_PROBE_REPLY);
	assert_int_equal(the_answer()->cookie, 0xbeef);
	assert_acked(0, 0);
}
