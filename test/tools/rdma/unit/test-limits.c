// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What an endpoint has room for, and how it gets the room back. */
#include "rig.h"

#define assert_invalid(field, value)                                                      \
	do {                                                                              \
		struct rud_config config = rud_config_default();                          \
		struct rud_endpoint *endpoint;                                            \
                                                                                          \
		config.field = value;                                                     \
		assert_int_equal(rud_endpoint_create(&config, NULL, &endpoint), -EINVAL); \
	} while (0)

TEST(a_setting_out_of_range_is_refused)
{
	assert_invalid(ack_trigger, 32769);
	assert_invalid(ack_minimum, 2049);
	assert_invalid(payload_size, 56);
	assert_invalid(payload_size, 1028);
	assert_invalid(payload_size, RUD_MAX_PAYLOAD + 8);
	assert_invalid(window, 1);
	assert_invalid(window, RUD_MAX_WINDOW + 1);
	assert_invalid(max_connections, RUD_MAX_CONNECTIONS + 1);
}

TEST(regions_are_limited)
{
	start();
	for (int i = 1; i < RUD_MAX_REGIONS; i++)
		assert_int_equal(rud_register(SERVER->endpoint, remote, 8, RUD_REMOTE_READ, &stag),
				 0);
	assert_int_equal(rud_register(SERVER->endpoint, remote, 8, 0, &stag), -ENOSPC);
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 8)), RUD_SUCCESS);
}

TEST(posting_stops_when_the_connection_or_its_queue_is_full)
{
	struct rud_request request;

	start();
	request = request_for(RUD_WRITE, 0, 8);
	for (int posted = 0; posted < QUEUE_DEPTH; posted += RUD_MAX_POSTED) {
		for (int i = 0; i < RUD_MAX_POSTED; i++)
			post(request);
		assert_int_equal(rud_post(CLIENT->endpoint, connection, &request), -EAGAIN);
		network_run(RUD_MS(10));
	}
	assert_int_equal(rud_post(CLIENT->endpoint, connection, &request), -EAGAIN);
	await(CLIENT);
	post(request);
	request.length = RUD_MAX_LENGTH + 1;
	assert_int_equal(rud_post(CLIENT->endpoint, connection, &request), -EINVAL);
}

TEST(a_full_server_says_so_until_a_vanished_peer_frees_its_share)
{
	struct rud_config config = usual_config();
	uint32_t other;

	config.max_connections = 1;
	start_with(config);
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 4096)), RUD_SUCCESS);
	assert_int_equal(rud_connect(CLIENT->endpoint, SERVER->address, 0, CLIENT->cq, &other),
			 -ENOSPC);
	network_run(RUD_MS(1));
	rud_abort(CLIENT->endpoint, connection);
	connection = connect_with(0);
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 8)), RUD_PEER_FULL);

	network_run(config.idle_limit);
	assert_null(SERVER->endpoint->connections[0]);
	connection = connect_with(0);
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 8)), RUD_SUCCESS);
}

TEST(a_peer_that_vanishes_in_a_read_frees_its_share)
{
	start_open();
	post(request_for(RUD_READ, 0, REGION));
	network_run(3 * net.delay);
	CLIENT->cut_off = true;
	network_run(usual_config().patience + RUD_MS(1));
	assert_null(SERVER->endpoint->connections[0]);
	assert_int_equal(await(CLIENT).status, RUD_TIMED_OUT);
}

TEST(a_peer_that_is_only_idle_is_kept)
{
	start_open();
	net.loss = 10;
	network_run(10 * usual_config().idle_limit);
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 8)), RUD_SUCCESS);
}

TEST(a_peer_that_does_not_listen_refuses)
{
	struct rud_request request = { .operation = RUD_WRITE };

	start();
	assert_int_equal(rud_connect(SERVER->endpoint, CLIENT->address, 0, SERVER->cq, &connection),
			 0);
	assert_int_equal(rud_post(SERVER->endpoint, connection, &request), 0);
	assert_int_equal(await(SERVER).status, RUD_REFUSED);
}
