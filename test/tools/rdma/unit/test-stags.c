// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The table of regions: its entries, its dumps and what it refuses. */
#include "rig.h"

static uint32_t add_region(uint64_t length, unsigned int access)
{
	uint32_t added;

	assert_int_equal(rud_register(SERVER->endpoint, remote, length, access, &added), 0);
	return added;
}

static FILE *log_file(void)
{
	return SERVER->endpoint->config.log;
}

static void assert_logged(const char *words)
{
	if (!strstr(logged(), words))
		assert_string_equal(logged(), words);
}

TEST(an_entry_matches_the_vector_and_is_dumped_whatever_the_key)
{
	start();
	for (int key = 2; key < 0xa7; key++)
		assert_int_equal(rud_deregister(SERVER->endpoint, add_region(1, 0)), 0);
	assert_int_equal(add_region(0x500001000, RUD_REMOTE_READ), 0x2a7);
	assert_int_equal(rud_dump_stag(SERVER->endpoint, 0x233, log_file()), 0);
	assert_string_equal(
		logged(),
		"stag 0x00000200 valid 1 key 0xa7 state 1 domain 1 permissions 0xa page-size 65536 length 21474840576 address 0x0\n"
		"  raw d3c00001a0400000 0000000000001000 0000000000000000 0000000000000005\n");
}

TEST(dumping_all_lists_the_valid_entries_and_ends_on_an_empty_table)
{
	start();
	rud_dump_stags(CLIENT->endpoint, log_file());
	assert_string_equal(logged(), "");
	add_region(8, 0);
	add_region(8, 0);
	rud_deregister(SERVER->endpoint, 0x202);
	rud_dump_stags(SERVER->endpoint, log_file());
	assert_int_equal(occurrences(logged(), "\n"), 4);
	assert_logged("stag 0x00000100");
	assert_logged("stag 0x00000300");
}

TEST(an_index_outside_the_table_is_neither_dumped_nor_allowed)
{
	static const uint32_t indexes[] = { 0, 4096, 4097, 0x800001, 0xffffff };

	start();
	for_each_item(index, indexes) {
		stag = *index << 8 | 1;
		assert_int_equal(rud_dump_stag(SERVER->endpoint, stag, log_file()), -ERANGE);
		assert_int_equal(outcome_of(request_for(RUD_READ, 0, 8)), RUD_BAD_STAG);
	}
}

TEST(deregistering_zeroes_the_entry_and_a_stale_key_stays_refused)
{
	start();
	assert_int_equal(rud_deregister(SERVER->endpoint, stag + 1), -ENOENT);
	assert_int_equal(rud_deregister(SERVER->endpoint, stag), 0);
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 0)), RUD_BAD_STAG);
	assert_memory_equal(await(SERVER).entry, local, 32);
	assert_int_equal(add_region(8, RUD_REMOTE_READ), stag + 1);
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 8)), RUD_BAD_STAG);
}

/* Both ends and the log are told, once, and no byte moves. */
static void assert_refusal(struct rud_request request, enum rud_status status, uint8_t code,
			   const char *cqe)
{
	struct rud_completion completion;

	assert_int_equal(outcome_of(request), status);
	assert_int_equal(last_sent(SERVER, PDS_ACK)->packet.ses.code, code);
	completion = await(SERVER);
	assert_int_equal(completion.status, status);
	assert_int_equal(completion.operation,
			 request.operation == RUD_READ ? RUD_INCOMING_READ : RUD_INCOMING_WRITE);
	assert_int_equal(completion.stag, request.stag);
	assert_memory_equal(completion.entry, &SERVER->endpoint->tpt.entries[request.stag >> 8],
			    32);
	assert_no_completion(SERVER);
	assert_logged(cqe);
	assert_int_equal(occurrences(logged(), "\nstag 0x"), 1);
	assert_null(memchr(remote, 0, REGION));
	assert_int_equal(*(uint8_t *)request.buffer, 0);
}

TEST(a_wrong_key_is_refused)
{
	start();
	stag++;
	assert_refusal(request_for(RUD_READ, 0, 4096), RUD_BAD_STAG, 0x1c,
		       "status 0x01 type 0 opcode 1");
}

TEST(the_entry_itself_decides_so_another_domain_is_refused)
{
	start();
	SERVER->endpoint->tpt.entries[1].bytes[3] = 2;
	assert_refusal(request_for(RUD_READ, 0, 8), RUD_WRONG_DOMAIN, 0x1b, "status 0x02");
}

TEST(each_direction_needs_its_permission)
{
	start();
	stag = add_region(REGION, RUD_REMOTE_READ);
	assert_refusal(request_for(RUD_WRITE, 0, 4096), RUD_NO_PERMISSION, 0x17,
		       "status 0x04 type 0 opcode 0");
	start();
	stag = add_region(REGION, RUD_REMOTE_WRITE);
	assert_refusal(request_for(RUD_READ, 0, 8), RUD_NO_PERMISSION, 0x17,
		       "status 0x04 type 0 opcode 1");
}

TEST(a_write_one_byte_too_long_is_refused_whole)
{
	start();
	stag = add_region(4096, RUD_REMOTE_WRITE);
	assert_refusal(request_for(RUD_WRITE, 1, 4096), RUD_OUT_OF_BOUNDS, 0x1d, "status 0x06");
	assert_int_equal(outcome_of(request_for(RUD_WRITE, 1, 4095)), RUD_SUCCESS);
}

TEST(a_range_that_wraps_is_refused)
{
	start();
	assert_refusal(request_for(RUD_READ, UINT64_MAX - 7, 16), RUD_OUT_OF_BOUNDS, 0x1d,
		       "status 0x05");
}

static bool fail_to_read(struct rud_backing *backing, uint64_t offset, void *to, size_t size)
{
	(void)backing, (void)offset, (void)to, (void)size;
	return false;
}

TEST(a_backing_that_fails_is_an_internal_error)
{
	static struct rud_backing backing = { .read = fail_to_read };

	start();
	assert_int_equal(
		rud_register_backing(SERVER->endpoint, &backing, REGION, RUD_REMOTE_READ, &stag),
		0);
	assert_refusal(request_for(RUD_READ, 0, 8), RUD_REMOTE_FAILURE, 0x1f, "status 0x1f");
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 65536)), RUD_REMOTE_FAILURE);
}

TEST(a_send_is_a_bad_opcode_and_its_cqe_comes_decoded_then_raw_then_with_the_entry)
{
	struct packet packet;
	char expected[256];
	uint32_t qp;

	start_playing(CLIENT, usual_config());
	packet = write_packet(7, 0, 24);
	packet.ses.opcode = SES_SEND;
	net.now = 0x20000000;
	tell(SERVER, packet);
	assert_int_equal(the_answer()->ses.code, 0x06);
	qp = await(SERVER).connection;
	snprintf(
		expected, sizeof(expected),
		"cqe qp 0x%05x status 0x16 type 0 opcode 3 length 24 stag 0x00000101 msn 7 stamp 0x20000000\n"
		"  raw %05xac300000018 0000010100000007 0000000000000000 0000000020000000\n"
		"stag 0x00000100 valid 1",
		qp, qp);
	assert_logged(expected);
}

TEST(a_key_wider_than_a_stag_is_refused_and_blames_no_entry)
{
	struct packet packet;

	start_playing(CLIENT, usual_config());
	packet = write_packet(1, 0, 8);
	packet.ses.key |= 1ull << 32;
	tell(SERVER, packet);
	assert_int_equal(the_answer()->ses.code, 0x1c);
	assert_memory_equal(await(SERVER).entry, local, 32);
	assert_null(strstr(logged(), "valid 1"));
}

TEST(a_refusal_is_reported_though_its_message_id_was_refused_a_lap_ago)
{
	start();
	for (int i = 0; i <= 0x10000; i++)
		outcome_of(request_for(RUD_READ, i % 0x10000 ? 0 : REGION, 1));
	assert_int_equal(STATISTICS(SERVER)->refused, 2);
}

TEST(reports_are_rate_limited_and_the_rest_are_counted)
{
	start();
	stag++;
	for (int i = 0; i < QUEUE_DEPTH + 5; i++)
		assert_int_equal(outcome_of(request_for(RUD_READ, 0, 8)), RUD_BAD_STAG);
	assert_int_equal(occurrences(logged(), "cqe"), 10);
	assert_int_equal(STATISTICS(SERVER)->refused, QUEUE_DEPTH + 5);
	assert_int_equal(STATISTICS(SERVER)->completions_lost, QUEUE_DEPTH + 5 - RUD_MAX_REFUSALS);
	network_run(RUD_MS(5000));
	outcome_of(request_for(RUD_READ, 0, 8));
	assert_logged("reports left out: 507\n");
	assert_int_equal(occurrences(logged(), "cqe"), 11);
}

TEST(unpolled_refusals_hold_up_no_write_and_polling_frees_their_room)
{
	struct rud_request write;

	start();
	write = request_for(RUD_WRITE, 0, 8);
	write.has_header_data = true;
	for (int round = 0; round < 2; round++) {
		for (int i = 0; i < QUEUE_DEPTH; i++)
			outcome_of(request_for(RUD_READ, REGION, 8));
		for (int i = 0; i < QUEUE_DEPTH; i++)
			assert_int_equal(outcome_of(write), RUD_SUCCESS);
		for (int i = 0; i < RUD_MAX_REFUSALS + QUEUE_DEPTH; i++)
			assert_int_equal(await(SERVER).status,
					 i < RUD_MAX_REFUSALS ? RUD_OUT_OF_BOUNDS : RUD_SUCCESS);
		assert_no_completion(SERVER);
	}
}
