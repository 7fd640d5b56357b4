// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What a listener does for an address before and after it has proved that it hears us. */
#include "lib/admission/siphash.h"
#include "rig.h"

#define STRANGER 0xc0000263

static uint64_t bytes_from_strangers;

static void send_from(uint32_t address, struct packet packet)
{
	uint8_t datagram[RUD_MAX_DATAGRAM];
	size_t size = network_encode(&packet, FILL, datagram);

	bytes_from_strangers += size;
	net.sent_count = 0;
	network_inject(SERVER, &(struct rud_route){ .address = address }, datagram, size);
}

static struct packet first_request(enum ses_request opcode, uint32_t size)
{
	struct packet packet = write_packet(0, PDS_SYN | PDS_AR, size);

	packet.source = 1;
	packet.clear = PSN(-1);
	packet.ses.opcode = opcode;
	packet.ses.flags = SES_EOM;
	return packet;
}

static struct packet answer_to(const struct packet *challenge)
{
	return (struct packet){ .type = PDS_NACK,
				.nack = NACK_NEVER_RECEIVED,
				.psn = challenge->psn,
				.source = challenge->destination,
				.destination = challenge->source };
}

/* Starts a server, has the stranger ask it for a WRITE, and returns the right answer. */
static struct packet be_challenged(void)
{
	start();
	send_from(STRANGER, first_request(SES_WRITE, 8));
	assert_int_equal(the_answer()->next, CONTROL_ACK_REQUEST);
	return answer_to(the_answer());
}

static void flood(void)
{
	static uint32_t address = 0x0a000000;

	for (int i = 0; i < 2 * HELD_DATAGRAMS; i++)
		send_from(address++, first_request(SES_READ, RUD_MAX_PAYLOAD));
}

/* OpenSSL gives this for the bytes 0 to 15 as key and as message. */
TEST(the_hash_is_siphash)
{
	const uint64_t bytes[] = { 0x0706050403020100, 0x0f0e0d0c0b0a0908 };

	assert_int_equal(siphash(bytes, bytes[0], bytes[1]), 0x3f2acc7f57c29bdb);
}

TEST(a_silent_address_gets_no_more_than_it_sent_whatever_it_sends)
{
	static const uint32_t sizes[] = { 0, 16, 17, RUD_MAX_PAYLOAD };
	uint16_t id = be_challenged().destination;

	for (int syn = 0; syn < 2; syn++)
		for (int kind = 0; kind <= CONTROL_PROBE; kind++)
			for_each_item(size, sizes) {
				struct packet packets[] = { first_request(kind, *size),
							    control_packet(kind, 0), ack_packet(0),
							    nack_packet(0, NACK_NEVER_RECEIVED) };

				for_each_item(packet, packets) {
					packet->flags = PDS_RETX | (syn ? PDS_SYN : 0);
					packet->source = 1;
					packet->destination = syn ? 0 : id;
					net.bytes_to_strangers = bytes_from_strangers = 0;
					send_from(STRANGER, *packet);
					network_run(RUD_MS(40000));
					assert_true(net.bytes_to_strangers <= bytes_from_strangers);
				}
			}
	assert_int_not_equal(remote[0], FILL);
}

static bool must_not_be_read(struct rud_backing *backing, uint64_t offset, void *to, size_t size)
{
	fail_msg("%zu bytes at %lu of %p were read to %p", size, offset, backing, to);
	return false;
}

TEST(a_silent_address_gets_no_connection_no_reading_and_no_line_in_the_log)
{
	struct rud_backing backing = { .read = must_not_be_read };

	start();
	assert_int_equal(
		rud_register_backing(SERVER->endpoint, &backing, REGION, RUD_REMOTE_READ, &stag),
		0);
	flood();
	send_from(STRANGER, first_request(SES_READ, 8));
	send_from(STRANGER, first_request(SES_WRITE, 8));
	network_run(RUD_MS(1));
	assert_int_equal(SERVER->endpoint->slots_used, 0);
	assert_string_equal(logged(), "");
	assert_no_completion(SERVER);
}

TEST(only_the_exact_answer_to_a_challenge_lets_the_request_in)
{
	struct packet right = be_challenged(), wrong[] = { right, right, right, right };

	wrong[0].psn ^= 0x80000000;
	wrong[1].source++;
	wrong[2].destination++;
	/* Any endpoint at that address would say this, although it never called us. */
	wrong[3].nack = NACK_UNKNOWN_ID;
	for_each_item(answer, wrong)
		send_from(STRANGER, *answer);
	send_from(STRANGER + 1, right);
	send_from(STRANGER + 1, first_request(SES_WRITE, 8));
	assert_int_equal(STATISTICS(SERVER)->connections, 0);

	send_from(STRANGER, right);
	assert_acked(0, 0);
	assert_int_equal(remote[0], FILL);
}

TEST(a_challenge_depends_on_the_seed_and_expires)
{
	struct packet answer = be_challenged();
	struct rud_config config = usual_config();

	network_run(RUD_MS(8000));
	send_from(STRANGER, answer);
	assert_int_equal(STATISTICS(SERVER)->connections, 0);

	config.seed = 1;
	start_with(config);
	send_from(STRANGER, first_request(SES_WRITE, 8));
	assert_int_not_equal(the_answer()->psn, answer.psn);
}

TEST(a_proof_admits_no_other_connection_from_that_address)
{
	struct packet other = first_request(SES_READ, 1024);

	send_from(STRANGER, be_challenged());
	other.psn += 1000;
	send_from(STRANGER, other);
	assert_int_equal(the_answer()->type, PDS_CONTROL);
	assert_int_equal(STATISTICS(SERVER)->connections, 1);
}

TEST(the_proof_costs_one_round_trip_and_no_resend)
{
	for (uint32_t length = 8; length <= 65536; length *= 2) {
		uint64_t began;

		start();
		began = net.now;
		assert_int_equal(outcome_of(request_for(RUD_READ, 0, length)), RUD_SUCCESS);
		assert_int_equal(net.now - began, 4 * net.delay);
		assert_int_equal(STATISTICS(CLIENT)->resends, 0);
	}
}

TEST(a_route_that_the_link_has_proved_gets_no_challenge)
{
	start();
	tell(SERVER, first_request(SES_WRITE, 8));
	assert_acked(0, 0);
	assert_int_equal(remote[0], FILL);
}

TEST(a_real_peer_gets_in_through_a_flood)
{
	struct rud_completion completion;

	start();
	post(request_for(RUD_READ, 0, 4096));
	for (int step = 0; !rud_cq_poll(CLIENT->cq, &completion); step++) {
		assert_in_range(step, 0, 20);
		flood();
		network_step(RUD_NEVER);
	}
	assert_int_equal(completion.status, RUD_SUCCESS);
	assert_memory_equal(local, remote, 4096);
}

static bool drops_answers_and_resends(const struct sent *sent)
{
	return sent->by == CLIENT &&
	       (sent->packet.type == PDS_NACK || sent->packet.flags & PDS_RETX);
}

TEST(a_peer_whose_answers_are_lost_for_long_enough_to_probe_still_gets_in)
{
	start();
	net.drops = drops_answers_and_resends;
	post(request_for(RUD_WRITE, 0, 8));
	network_run(RUD_MS(2000));
	assert_int_equal(last_sent(CLIENT, PDS_CONTROL)->packet.next, CONTROL_PROBE);
	net.drops = NULL;
	assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
}
