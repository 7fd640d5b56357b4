// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The DTLS layer under loss, restarts, damaged datagrams and callers without the key. */
#include "hosts.h"
#include "lib/endpoint.h"
#include "unit.h"

#define KEY	  1
#define OTHER_KEY 2
#define SECRET	  "counts!"

static struct host *server, *client;

static void start_server(uint8_t key)
{
	server = host_start(SERVER_ADDRESS, CALLING_PORT, key);
	for (size_t at = 0; at < REGION_SIZE; at += sizeof(SECRET))
		memcpy(server->region + at, SECRET, sizeof(SECRET));
}

static void start(void)
{
	wire_reset();
	start_server(KEY);
	client = host_start(CLIENT_ADDRESS, CALLING_PORT, KEY);
}

static void assert_has_read(struct host *host, enum rud_status status)
{
	assert_int_equal(status, RUD_SUCCESS);
	assert_memory_equal(host->region, server->region, REGION_SIZE);
}

#define assert_reads(host) assert_has_read(host, host_read(host, SERVER_ADDRESS))

#define assert_within(milliseconds, statement)                              \
	do {                                                                \
		uint64_t began = wire.now;                                  \
		statement;                                                  \
		assert_in_range(wire.now - began, 0, RUD_MS(milliseconds)); \
	} while (0)

static const struct rud_statistics *figures(const struct host *host)
{
	return rud_statistics(host->carrier.endpoint);
}

static unsigned int peers_of(const struct host *host)
{
	unsigned int count = 0;

	for (struct peer *peer = NULL; (peer = peer_after(dtls_of(host), peer));)
		count++;
	return count;
}

TEST(one_handshake_serves_many_connections_and_causes_no_resend)
{
	start();
	for (int round = 0; round < 5; round++) {
		assert_reads(client);
		wire_run(RUD_MS(15000));
	}
	/* The second hello brings the cookie back. */
	assert_int_equal(wire.hellos, 2);
	assert_int_equal(figures(client)->resends, 0);
}

TEST(no_served_byte_travels_in_clear)
{
	start();
	assert_reads(client);
	assert_in_range(wire.count, REGION_SIZE / 1024, RECORDED - 1);
	for (size_t i = 0; i < wire.count; i++)
		assert_null(memmem(wire.recorded[i].bytes, wire.recorded[i].size, SECRET, 7));
}

static unsigned int countdown;

static bool lose_one(struct datagram *datagram)
{
	(void)datagram;
	return countdown--;
}

static bool damage_one(struct datagram *datagram)
{
	datagram->bytes[datagram->size - 1] ^= !countdown--;
	return true;
}

TEST(any_datagram_of_the_handshake_may_be_lost_or_damaged)
{
	for (unsigned int i = 0; i < 8; i++) {
		start();
		countdown = i;
		wire.passes = lose_one;
		assert_within(300, assert_reads(client));
		start();
		countdown = i;
		wire.passes = damage_one;
		assert_within(5000, assert_reads(client));
	}
}

/* Spoilt copies arrive first, while the record is still new, and a true copy arrives as well. */
static bool add_copies(struct datagram *datagram)
{
	static struct datagram copy;

	for (size_t at = 0; at < datagram->size; at += at < 2 * RECORD_HEADER ? 1 : 97) {
		copy = *datagram;
		for (int bit = 0; bit < 8; bit++) {
			copy.bytes[at] = datagram->bytes[at] ^ 1 << bit;
			wire_deliver(&copy);
		}
		copy = *datagram;
		copy.size = at;
		wire_deliver(&copy);
		/* The same with a header that admits to the cut. */
		store_be(copy.bytes + 11, 2, at - RECORD_HEADER);
		wire_deliver(&copy);
	}
	wire_deliver(datagram);
	return true;
}

TEST(altered_cut_and_repeated_datagrams_never_reach_the_endpoint)
{
	uint64_t requests;

	start();
	assert_reads(client);
	requests = figures(server)->requests_received;
	wire.passes = add_copies;
	assert_reads(client);
	assert_int_equal(figures(server)->requests_received, 2 * requests);
	assert_int_equal(figures(server)->duplicates + figures(client)->duplicates, 0);
	assert_int_equal(figures(server)->resends + figures(client)->resends, 0);
	assert_true(figures(server)->malformed > 1000);
	assert_int_equal(wire.hellos, 2);
}

static void replay(size_t count)
{
	for (size_t i = 0; i < count; i++) {
		wire_deliver(&wire.recorded[i]);
		wire_run(RUD_MS(2));
	}
}

TEST(a_replay_of_a_whole_session_does_nothing_even_to_a_new_server)
{
	uint64_t requests;
	size_t count;

	start();
	assert_reads(client);
	requests = figures(server)->requests_received;
	count = wire.count;
	replay(count);
	assert_int_equal(figures(server)->requests_received, requests);
	assert_int_equal(figures(server)->duplicates, 0);
	assert_reads(client);
	assert_int_equal(wire.hellos, 2);

	host_stop(server);
	start_server(KEY);
	replay(count);
	assert_int_equal(figures(server)->requests_received, 0);
	assert_int_equal(peers_of(server), 0);
}

static struct datagram plain_packet(struct place from, struct place to, struct packet packet)
{
	struct datagram datagram = { from, to, wire_header_size(&packet), { 0 } };

	wire_encode(&packet, datagram.bytes);
	return datagram;
}

static bool add_bad_news(struct datagram *datagram)
{
	static const uint8_t alerts[] = { 0, ALERT_BAD_RECORD_MAC, ALERT_INSUFFICIENT_SECURITY };
	struct datagram news = plain_packet(datagram->from, datagram->to,
					    (struct packet){ PDS_NACK, .nack = NACK_KEY_WANTED });

	wire_deliver(&news);
	news.size = ALERT_SIZE;
	for (size_t i = 0; i < 2 * sizeof(alerts); i++) {
		record_write_refusal(news.bytes, datagram->bytes, alerts[i / 2]);
		store_be(news.bytes + 3, 2, i % 2);
		wire_deliver(&news);
	}
	wire_deliver(&wire.recorded[0]);
	wire_deliver(&wire.recorded[2]);
	client->layer->unreachable(client->layer, SERVER_ADDRESS);
	return true;
}

static bool add_bad_news_to_data(struct datagram *datagram)
{
	return datagram->bytes[0] != RECORD_DATA || add_bad_news(datagram);
}

TEST(alerts_icmp_and_hellos_in_clear_disturb_no_session)
{
	start();
	assert_reads(client);
	wire.passes = add_bad_news_to_data;
	assert_reads(client);
	assert_int_equal(figures(server)->resends + figures(client)->resends, 0);
	assert_int_equal(wire.hellos, 2);
}

TEST(icmp_is_believed_once_the_session_has_been_silent_for_seconds)
{
	struct rud_completion completion;

	start();
	assert_reads(client);
	host_stop(server);
	host_post(client, host_connect(client, SERVER_ADDRESS));
	for (int seconds = 1; seconds <= 3; seconds++) {
		wire_run(RUD_MS(900));
		client->layer->unreachable(client->layer, SERVER_ADDRESS);
		wire_run(RUD_MS(1));
		assert_int_equal(rud_cq_poll(client->cq, &completion), seconds == 3);
	}
	assert_int_equal(completion.status, RUD_REFUSED);
}

TEST(a_wrong_key_is_named_and_tried_seldom_until_it_is_put_right)
{
	uint64_t end;

	start();
	host_stop(server);
	start_server(OTHER_KEY);
	for (end = wire.now + RUD_MS(20000); wire.now < end;)
		assert_within(100,
			      assert_int_equal(host_read(client, SERVER_ADDRESS), RUD_WRONG_KEY));
	assert_in_range(wire.hellos / 2, 4, 10);
	assert_int_equal(figures(server)->requests_received, 0);
	assert_int_equal(peers_of(server), 0);

	host_stop(server);
	start_server(KEY);
	wire_run(RUD_MS(5000));
	assert_reads(client);
}

TEST(a_server_that_restarts_is_found_again)
{
	uint32_t connection;

	start();
	connection = host_connect(client, SERVER_ADDRESS);
	host_post(client, connection);
	assert_has_read(client, host_await(client));
	host_stop(server);
	start_server(KEY);
	host_post(client, connection);
	assert_within(1000, assert_int_equal(host_await(client), RUD_RESET));
	assert_reads(client);

	host_stop(server);
	start_server(KEY);
	assert_within(1000, assert_reads(client));
	host_stop(server);
	start_server(OTHER_KEY);
	assert_within(3000, assert_int_equal(host_read(client, SERVER_ADDRESS), RUD_WRONG_KEY));
}

/* Each exchange takes a nap, and a request fails after 10 s without progress. */
TEST(a_handshake_outlasts_a_server_that_seldom_runs)
{
	for (unsigned int nap = 700; nap < 10000; nap += 2100) {
		start();
		server->nap = RUD_MS(nap);
		wire_run(RUD_MS(1));
		assert_reads(client);
	}
}

static unsigned int handshake_answers;

static bool count_server_hellos(struct datagram *datagram)
{
	const uint8_t server_hello = 2;

	handshake_answers += datagram->bytes[0] == RECORD_HANDSHAKE &&
			     !record_is_encrypted(datagram->bytes) &&
			     datagram->bytes[RECORD_HEADER] == server_hello;
	return true;
}

TEST(a_server_that_is_only_slow_keeps_its_session_and_computes_no_new_one)
{
	for (unsigned int nap = 700; nap < 10000; nap += 2100) {
		start();
		assert_reads(client);
		handshake_answers = 0;
		wire.passes = count_server_hellos;
		server->nap = RUD_MS(nap);
		for (int i = 0; i < 3; i++)
			assert_reads(client);
		assert_int_equal(handshake_answers, 0);
	}
}

static bool lose_clients_last_flight(struct datagram *datagram)
{
	return datagram->from.address != CLIENT_ADDRESS ||
	       record_is_client_hello(datagram->bytes, datagram->size);
}

TEST(handshakes_that_stall_again_and_again_keep_no_request_waiting)
{
	struct rud_completion completion;

	start();
	wire.passes = lose_clients_last_flight;
	host_post(client, host_connect(client, SERVER_ADDRESS));
	wire_run(RUD_MS(10100));
	assert_int_equal(rud_cq_poll(client->cq, &completion), 1);
	assert_int_equal(completion.status, RUD_TIMED_OUT);
}

TEST(an_end_that_closes_frees_its_session_at_the_other)
{
	start();
	assert_reads(client);
	host_close(server);
	start_server(KEY);
	wire_run(RUD_MS(1));
	assert_within(50, assert_reads(client));
	host_close(client);
	wire_run(RUD_MS(1));
	assert_int_equal(peers_of(server), 0);
}

TEST(a_client_that_restarts_on_its_port_gets_in_at_once)
{
	start();
	assert_reads(client);
	host_stop(client);
	client = host_start(CLIENT_ADDRESS, CALLING_PORT, KEY);
	assert_within(50, assert_reads(client));
	assert_int_equal(peers_of(server), 1);
}

TEST(a_connection_goes_on_when_a_nat_changes_its_port)
{
	uint32_t connection;

	start();
	connection = host_connect(client, SERVER_ADDRESS);
	host_post(client, connection);
	while (figures(client)->requests_received < 2)
		wire_run(RUD_MS(1));
	client->place.port++;
	assert_within(2000, assert_has_read(client, host_await(client)));
	assert_int_equal(wire.hellos, 4);
	assert_int_equal(peers_of(server), 1);
}

static bool use_new_port_and_keep_old(struct datagram *datagram)
{
	if (datagram->from.address == CLIENT_ADDRESS)
		datagram->from.port++;
	else
		datagram->to.port = CALLING_PORT;
	return true;
}

TEST(resends_that_still_come_through_the_old_port_hide_no_change)
{
	start();
	host_post(client, host_connect(client, SERVER_ADDRESS));
	while (!figures(server)->requests_sent)
		wire_run(RUD_MS(1));
	wire.passes = use_new_port_and_keep_old;
	assert_within(2000, assert_has_read(client, host_await(client)));
}

TEST(clients_at_one_address_are_kept_apart_even_with_the_same_ids)
{
	struct host *pair[2];

	start();
	pair[0] = client;
	pair[1] = host_start(CLIENT_ADDRESS, CALLING_PORT + 1, KEY);
	/* With one seed they draw the same ids and PSNs. */
	for (int i = 0; i < 2; i++) {
		pair[i]->carrier.endpoint->config.seed = 1;
		host_post(pair[i], host_connect(pair[i], SERVER_ADDRESS));
	}
	for (int i = 0; i < 2; i++)
		assert_has_read(pair[i], host_await(pair[i]));
	assert_int_equal(figures(server)->connections, 2);
}

TEST(two_servers_can_call_each_other_at_once)
{
	start();
	host_post(client, host_connect(client, SERVER_ADDRESS));
	host_post(server, host_connect(server, CLIENT_ADDRESS));
	assert_int_equal(host_await(client), RUD_SUCCESS);
	assert_int_equal(host_await(server), RUD_SUCCESS);
}

static bool reflect(struct datagram *datagram)
{
	datagram->to.address = CLIENT_ADDRESS;
	datagram->from.address = SERVER_ADDRESS;
	return true;
}

TEST(a_call_that_is_reflected_does_not_reach_the_callers_own_regions)
{
	start();
	wire.passes = reflect;
	assert_int_equal(host_read(client, SERVER_ADDRESS), RUD_HANDSHAKE_FAILED);
	assert_int_equal(figures(client)->requests_received, 0);
}

TEST(an_unproved_address_gets_less_than_it_sent_and_leaves_no_state)
{
	struct place stranger = { STRANGER_ADDRESS, CALLING_PORT };
	struct datagram plain = plain_packet(stranger, (struct place){ SERVER_ADDRESS, RUD_PORT },
					     (struct packet){ PDS_CONTROL, .source = 1 });
	/* The second hello has a cookie, but for another address. */
	struct datagram *samples[] = { &wire.recorded[0], &wire.recorded[2], &plain };

	start();
	assert_reads(client);
	for (size_t i = 0; i < 3; i++) {
		samples[i]->from = stranger;
		wire.bytes_to_nobody = 0;
		wire_deliver(samples[i]);
		wire_run(RUD_MS(1));
		assert_int_equal(peers_of(server), 1);
		wire_run(RUD_MS(15000));
		assert_in_range(wire.bytes_to_nobody, 1, samples[i]->size);
	}
}

/* A caller that proves its address, and then goes silent. Returns the exchange that it got. */
static enum exchange leave_handshake_open(uint32_t address, uint16_t port)
{
	struct host *caller = host_start(address, port, OTHER_KEY);
	struct way way = { .address = address, .port = port };

	host_post(caller, host_connect(caller, SERVER_ADDRESS));
	wire_run(RUD_MS(4));
	host_stop(caller);
	return peer_on_way(dtls_of(server), &way)->handshake->exchange;
}

static bool is_forward_secret(const struct host *host)
{
	struct peer *peer =
		client_peer(dtls_of(host), &(struct rud_route){ .address = SERVER_ADDRESS });

	return strstr(mbedtls_ssl_get_ciphersuite(&peer->session->ssl), "ECDHE");
}

TEST(handshakes_that_go_nowhere_soon_cost_little_and_shut_nobody_out)
{
	struct host *neighbour;
	unsigned int expensive = 0;

	start();
	for (uint16_t port = 1; port <= MAX_HANDSHAKES + 8; port++)
		expensive += leave_handshake_open(STRANGER_ADDRESS, port) == FORWARD_SECRET;
	assert_in_range(expensive, 32, 36);
	assert_int_equal(peers_of(server), MAX_HANDSHAKES);

	assert_within(50, assert_reads(client));
	assert_true(is_forward_secret(client));
	neighbour = host_start(STRANGER_ADDRESS, CALLING_PORT, KEY);
	assert_within(50, assert_reads(neighbour));
	assert_false(is_forward_secret(neighbour));
	wire_run(RUD_MS(11000));
	assert_int_equal(peers_of(server), 2);
}

TEST(a_session_without_forward_secrecy_is_replaced_after_a_minute)
{
	uint32_t connection;

	start();
	for (uint16_t port = 1; port <= 40; port++)
		leave_handshake_open(CLIENT_ADDRESS, port);
	connection = host_connect(client, SERVER_ADDRESS);
	wire.hellos = 0;
	for (int seconds = 0; seconds < 140; seconds += 7) {
		host_post(client, connection);
		assert_has_read(client, host_await(client));
		assert_int_equal(is_forward_secret(client), seconds > 60);
		wire_run(RUD_MS(7000));
	}
	assert_int_equal(wire.hellos, 4);
}

TEST(a_flood_pushes_out_no_slow_handshake_of_another_address)
{
	start();
	wire.passes = lose_clients_last_flight;
	host_post(client, host_connect(client, SERVER_ADDRESS));
	for (uint16_t port = 1; port <= MAX_HANDSHAKES + 8; port++)
		leave_handshake_open(STRANGER_ADDRESS, port);
	wire.passes = NULL;
	assert_within(500, assert_has_read(client, host_await(client)));
}

TEST(a_crowd_of_new_callers_holds_up_no_session)
{
	const uint8_t server_hello = 2;
	struct host *crowd[MAX_HOSTS - 2];
	unsigned int served_before_answer = 0;

	start();
	assert_reads(client);
	for (uint16_t i = 0; i < MAX_HOSTS - 2; i++) {
		crowd[i] = host_start(STRANGER_ADDRESS, 1 + i, KEY);
		host_post(crowd[i], host_connect(crowd[i], SERVER_ADDRESS));
	}
	/* The hellos with their cookies are on their way, and the request follows them. */
	wire_run(RUD_MS(3));
	wire.count = 0;
	assert_reads(client);
	for (const struct datagram *sent = wire.recorded; sent->size < 1024; sent++)
		served_before_answer += sent->bytes[0] == RECORD_HANDSHAKE &&
					sent->bytes[RECORD_HEADER] == server_hello;
	assert_in_range(served_before_answer, 0, 1);
	for (size_t i = 0; i < MAX_HOSTS - 2; i++)
		assert_has_read(crowd[i], host_await(crowd[i]));
}

TEST(many_addresses_share_one_budget)
{
	unsigned int expensive = 0;

	start();
	for (uint32_t i = 0; i < 400; i++)
		expensive += leave_handshake_open(STRANGER_ADDRESS + i, 1) == FORWARD_SECRET;
	/* 256 at once, and 64 for each of the 1.6 s. */
	assert_in_range(expensive, 350, 365);
	assert_within(50, assert_reads(client));
}

TEST(handshakes_that_succeed_use_up_no_budget)
{
	start();
	for (int i = 0; i < 48; i++) {
		host_stop(client);
		client = host_start(CLIENT_ADDRESS, CALLING_PORT, KEY);
		assert_reads(client);
		assert_true(is_forward_secret(client));
	}
}

TEST(idle_sessions_are_freed_and_made_again_when_needed)
{
	start();
	assert_reads(client);
	wire_run(RUD_MS(301000));
	assert_int_equal(peers_of(client), 0);
	assert_int_equal(peers_of(server), 1);
	wire_run(RUD_MS(300000));
	assert_int_equal(peers_of(server), 0);
	assert_within(50, assert_reads(client));
}

TEST(a_full_table_drops_the_peer_that_was_used_longest_ago)
{
	start();
	assert_reads(client);
	for (uint32_t i = 0; i < MAX_PEERS; i++) {
		assert_non_null(
			client_peer(dtls_of(client), &(struct rud_route){ .address = 1 + i }));
		assert_int_equal(peers_of(client), earlier(2 + i, MAX_PEERS));
	}
	assert_reads(client);
	assert_int_equal(wire.hellos, 4);
}
