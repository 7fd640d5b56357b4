// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* An initiator's window, resends and ends. */
#include "rig.h"

/* PSNs 1 to @count are in flight, a request each, and the test answers. */
static void send_writes(int count)
{
	start_playing(SERVER, usual_config());
	for (int i = 1; i <= count; i++)
		post(request_for(RUD_WRITE, i, 1));
	network_run(1);
}

static void assert_completed(int first, int last, enum rud_status status)
{
	for (int i = first; i <= last; i++) {
		struct rud_completion completion;

		assert_int_equal(rud_cq_poll(CLIENT->cq, &completion), 1);
		assert_int_equal(completion.id, i);
		assert_int_equal(completion.status, status);
	}
	assert_no_completion(CLIENT);
}

TEST(requests_carry_syn_until_the_first_ack)
{
	start();
	post(request_for(RUD_WRITE, 0, 32768));
	network_run(1);
	assert_true(last_sent(CLIENT, PDS_REQUEST)->packet.flags & PDS_SYN);
	assert_int_equal(last_sent(CLIENT, PDS_REQUEST)->packet.destination, net.sent_count - 1);
	await(CLIENT);
	assert_false(last_sent(CLIENT, PDS_REQUEST)->packet.flags & PDS_SYN);
}

TEST(an_ack_releases_through_its_cack_across_a_wrap)
{
	send_writes(16);
	tell(CLIENT, ack_packet(7));
	assert_completed(1, 7, RUD_SUCCESS);
	tell(CLIENT, ack_packet(9));
	assert_completed(8, 9, RUD_SUCCESS);
}

TEST(one_ack_releases_a_full_window)
{
	send_writes(256);
	assert_int_equal(count_sent(CLIENT, PDS_REQUEST), 128);
	assert_true(last_sent(CLIENT, PDS_REQUEST)->packet.flags & PDS_AR);
	tell(CLIENT, ack_packet(128));
	assert_completed(1, 128, RUD_SUCCESS);
	network_run(1);
	assert_int_equal(count_sent(CLIENT, PDS_REQUEST), 128);
}

TEST(a_cack_beyond_what_was_sent_is_ignored)
{
	send_writes(4);
	tell(CLIENT, ack_packet(5));
	tell(CLIENT, ack_packet(0x7fffffff));
	assert_no_completion(CLIENT);
	tell(CLIENT, ack_packet(4));
	assert_completed(1, 4, RUD_SUCCESS);
}

TEST(a_response_below_cack_belongs_to_its_own_psn)
{
	struct packet ack;

	send_writes(3);
	ack = ack_packet(3);
	ack.psn = PSN(1);
	ack.next = NEXT_RESPONSE;
	ack.ses.code = CODE_PERMISSION;
	tell(CLIENT, ack);
	assert_int_equal(await(CLIENT).status, RUD_NO_PERMISSION);
	assert_completed(2, 3, RUD_SUCCESS);
}

TEST(no_tail_waits_for_a_timer)
{
	for (enum rud_operation op = RUD_WRITE; op <= RUD_READ; op++)
		for (uint32_t length = 1; length < 300000; length = length * 3 + 1) {
			uint64_t began;

			start_open();
			began = net.now;
			assert_int_equal(outcome_of(request_for(op, 0, length)), RUD_SUCCESS);
			network_run(net.delay * 2);
			assert_true(net.now - began < usual_config().ack_delay);
			net.sent_count = 0;
			network_run(RUD_MS(100));
			assert_int_equal(net.sent_count, 0);
		}
}

TEST(losing_the_last_ack_costs_one_resend)
{
	start_open();
	drop_once(SERVER, PDS_ACK, PSN(1));
	assert_int_equal(outcome_of(request_for(RUD_WRITE, 0, 8)), RUD_SUCCESS);
	assert_int_equal(STATISTICS(CLIENT)->resends, 1);
	assert_int_equal(last_sent(CLIENT, PDS_REQUEST)->packet.flags, PDS_RETX | PDS_AR);
}

TEST(only_the_lost_packet_of_a_burst_is_resent)
{
	start_open();
	drop_once(CLIENT, PDS_REQUEST, PSN(8));
	assert_int_equal(outcome_of(request_for(RUD_WRITE, 0, 65536)), RUD_SUCCESS);
	assert_int_equal(STATISTICS(CLIENT)->resends, 1);
	assert_memory_equal(local, remote, 65536);
}

TEST(a_lost_error_never_turns_into_success)
{
	start_open();
	drop_once(SERVER, PDS_ACK, PSN(1));
	post(request_for(RUD_WRITE, REGION, 8));
	post(request_for(RUD_WRITE, 0, 65536));
	assert_int_equal(await(CLIENT).status, RUD_OUT_OF_BOUNDS);
	assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
}

TEST(a_kept_response_is_cleared_even_if_the_first_clear_is_lost)
{
	start_open();
	drop_once(CLIENT, PDS_CONTROL, PSN(1));
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 16)), RUD_SUCCESS);
	assert_int_equal(count_sent(SERVER, PDS_REQUEST), 0);
	network_run(RUD_MS(100));
	assert_int_equal(count_sent(CLIENT, PDS_CONTROL), 2);
	assert_int_equal(last_sent(SERVER, PDS_ACK)->packet.cack, PSN(1));
}

TEST(giving_up_fails_each_request_and_ends_the_connection)
{
	struct rud_request request = request_for(RUD_WRITE, 0, 0);

	send_writes(3);
	network_run(usual_config().patience - RUD_MS(1));
	assert_no_completion(CLIENT);
	network_run(RUD_MS(2));
	assert_completed(1, 3, RUD_TIMED_OUT);
	assert_int_equal(rud_post(CLIENT->endpoint, connection, &request), -ENOTCONN);
}

TEST(some_nacks_mean_resend)
{
	static const uint8_t codes[] = { 1,    2,    3,	   4,	 5,    6,    7,	   8,	9,
					 0x0a, 0x0b, 0x0d, 0x12, 0x14, 0x18, 0x1a, 0xfd };

	for_each_item(code, codes) {
		send_writes(1);
		tell(CLIENT, nack_packet(1, *code));
		SERVER->cut_off = false;
		assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
	}
}

static void tell_response(int n, enum ses_response opcode)
{
	struct packet ack = ack_packet(n);

	ack.next = NEXT_RESPONSE;
	ack.ses = (struct ses){ .opcode = opcode, .code = CODE_NULL };
	tell(CLIENT, ack);
}

TEST(a_response_with_no_code_is_a_success_unless_it_is_explicit)
{
	send_writes(3);
	tell_response(1, SES_DEFAULT_RESPONSE);
	tell_response(2, SES_NO_RESPONSE);
	assert_completed(1, 2, RUD_SUCCESS);
	tell_response(3, SES_RESPONSE);
	assert_completed(3, 3, RUD_REMOTE_FAILURE);
}

TEST(a_read_waits_for_its_data_after_a_default_response)
{
	start_open();
	drop_once(SERVER, PDS_ACK, PSN(1));
	post(request_for(RUD_READ, 0, 1024));
	network_run(1);
	tell_response(1, SES_DEFAULT_RESPONSE);
	assert_no_completion(CLIENT);
	assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
	assert_memory_equal(local, remote, 1024);
}

TEST(the_other_nacks_end_the_connection_unless_they_are_stale)
{
	static const uint8_t codes[] = { 0x0e, 0x0f, 0x10, 0x11, 0x15, 0x16 };

	for_each_item(code, codes) {
		send_writes(2);
		tell(CLIENT, nack_packet(-5, *code));
		assert_no_completion(CLIENT);
		tell(CLIENT, nack_packet(1, *code));
		assert_completed(1, 2, RUD_RESET);
	}
}

TEST(a_read_that_gets_too_little_data_fails)
{
	struct packet ack;

	start_playing(SERVER, usual_config());
	post(request_for(RUD_READ, 0, 16));
	network_run(1);
	ack = ack_packet(1);
	ack.next = NEXT_RESPONSE_DATA;
	ack.ses =
		(struct ses){ .code = CODE_OK, .read_message = 1, .piece_length = 8, .length = 16 };
	tell(CLIENT, ack);
	assert_completed(0, 0, RUD_REMOTE_FAILURE);
}

TEST(a_close_waits_for_the_work_and_frees_both_ends_though_it_is_lost_once)
{
	start_open();
	drop_once(CLIENT, PDS_CONTROL, PSN(65));
	post(request_for(RUD_READ, 0, 65536));
	assert_int_equal(rud_close(CLIENT->endpoint, connection), 0);
	assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
	network_run(RUD_MS(100));
	assert_int_equal(count_sent(CLIENT, PDS_CONTROL), 2);
	assert_int_equal(STATISTICS(CLIENT)->connections, 0);
	assert_int_equal(STATISTICS(SERVER)->connections, 0);
}

TEST(a_target_asks_for_a_close)
{
	struct rud_request request;

	start_open();
	request = request_for(RUD_WRITE, 0, 8);
	request.has_header_data = true;
	post(request);
	assert_int_equal(rud_close(SERVER->endpoint, await(SERVER).connection), 0);
	network_run(RUD_MS(10));
	assert_int_equal(last_sent(SERVER, PDS_CONTROL)->packet.next, CONTROL_CLOSE_REQUEST);
	assert_int_equal(last_sent(CLIENT, PDS_CONTROL)->packet.next, CONTROL_CLOSE);
	assert_int_equal(STATISTICS(SERVER)->connections, 0);
}
