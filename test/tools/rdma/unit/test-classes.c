// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* TOS, DSCP and priority, as the link is given them. */
#include "rig.h"

#define AF31 0x68
#define AF42 0x90
#define EF   0xb8
#define CS6  0xc0

static struct rud_classes classes_for(bool dscp_mode)
{
	struct rud_classes classes = { .dscp_mode = dscp_mode };

	for (int dscp = 0; dscp < RUD_DSCP_VALUES; dscp++)
		classes.priority_of_dscp[dscp] = dscp % 7;
	return classes;
}

static void start_in(bool dscp_mode, uint8_t listener_tos, uint8_t tos)
{
	struct rud_config config = usual_config();

	config.classes = classes_for(dscp_mode);
	start_with(config);
	assert_int_equal(rud_listen(SERVER->endpoint, listener_tos, NULL), 0);
	connection = connect_with(tos);
}

/* Everything that @by sends for a READ has this class. */
static void assert_class(const struct node *by, uint8_t tos, uint8_t priority)
{
	net.sent_count = 0;
	assert_int_equal(outcome_of(request_for(RUD_READ, 0, 2048)), RUD_SUCCESS);
	assert_true(count_sent(by, PDS_REQUEST) && count_sent(by, PDS_ACK));
	for (const struct sent *sent = net.sent; sent < net.sent + net.sent_count; sent++)
		if (sent->by == by) {
			assert_int_equal(sent->route.tos, tos);
			assert_int_equal(sent->route.priority, priority);
		}
}

static void change(struct node *node, struct rud_classes classes, int result)
{
	rud_classes_begin_change(node->endpoint);
	assert_int_equal(rud_classes_end_change(node->endpoint, &classes), result);
}

TEST(connect_maps_its_own_dscp_and_drops_the_ecn_bits)
{
	for (int dscp = 0; dscp < RUD_DSCP_VALUES; dscp++) {
		start_in(true, 0, dscp << 2 | dscp % 4);
		assert_class(CLIENT, dscp << 2, dscp % 7);
	}
}

TEST(legacy_connect_follows_bits_4_and_3)
{
	static const uint8_t rows[][2] = {
		{ 0, 0 }, { CS6, 0 }, { AF31, 2 }, { AF42, 6 }, { EF, 4 }
	};

	for_each_item(row, rows) {
		start_in(false, 0, (*row)[0]);
		assert_class(CLIENT, (*row)[0], (*row)[1]);
	}
}

TEST(accept_takes_the_peers_tos_and_the_listeners_priority_and_warns)
{
	start_in(true, EF, AF31);
	assert_class(SERVER, AF31, 46 % 7);
	assert_int_equal(occurrences(logged(), "TOS 0x68, and we listen with 0xb8"), 1);
}

TEST(legacy_accept_takes_the_larger_tos_and_its_priority_and_warns)
{
	start_in(false, AF42, AF31);
	assert_class(SERVER, AF42, 6);
	start_in(false, AF42, CS6);
	assert_class(SERVER, CS6, 0);
	assert_int_equal(occurrences(logged(), "warning"), 1);
}

TEST(ecn_bits_sway_no_comparison)
{
	struct packet syn = write_packet(0, PDS_SYN, 0);

	syn.source = 1;
	syn.ses.opcode = SES_NOOP;
	for (int dscp_mode = 0; dscp_mode < 2; dscp_mode++) {
		start_in(dscp_mode, AF31 | 1, 0);
		tell_with_tos(SERVER, syn, AF31 | 2);
		assert_int_equal(last_sent(SERVER, PDS_ACK)->route.tos, AF31);
		assert_string_equal(logged(), "");
	}
}

TEST(only_later_connects_and_listens_use_a_new_mode)
{
	start_in(true, AF31, AF31);
	change(CLIENT, classes_for(false), 0);
	assert_class(CLIENT, AF31, 26 % 7);
	connection = connect_with(AF31);
	assert_class(CLIENT, AF31, 2);
}

TEST(a_listener_keeps_its_priority_under_a_new_map)
{
	struct rud_classes classes = classes_for(true);

	start_in(true, EF, EF);
	classes.priority_of_dscp[46] = 7;
	change(SERVER, classes, 0);
	assert_class(SERVER, EF, 46 % 7);
	rud_listen(SERVER->endpoint, EF, NULL);
	assert_class(SERVER, EF, 46 % 7);
	connection = connect_with(EF);
	assert_class(SERVER, EF, 7);
}

TEST(a_change_suspends_sending_and_a_second_begin_is_ignored)
{
	start();
	rud_classes_begin_change(CLIENT->endpoint);
	post(request_for(RUD_WRITE, 0, 8));
	network_run(RUD_MS(100));
	assert_int_equal(net.sent_count, 0);
	change(CLIENT, classes_for(true), 0);
	assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
}

TEST(time_spent_suspended_is_not_held_against_the_peer)
{
	start_open();
	post(request_for(RUD_WRITE, 0, REGION));
	network_run(1);
	rud_classes_begin_change(CLIENT->endpoint);
	network_run(usual_config().patience + RUD_MS(1000));
	change(CLIENT, classes_for(true), 0);
	assert_int_equal(await(CLIENT).status, RUD_SUCCESS);
}

TEST(an_end_with_no_begin_is_ignored)
{
	struct rud_classes legacy = classes_for(false);

	start_in(true, 0, 0);
	assert_int_equal(rud_classes_end_change(CLIENT->endpoint, &legacy), 0);
	connection = connect_with(AF31);
	assert_class(CLIENT, AF31, 26 % 7);
}

TEST(a_priority_of_8_is_refused_and_changes_nothing)
{
	struct rud_config config = usual_config();
	struct rud_endpoint *endpoint;

	config.classes.priority_of_dscp[63] = 8;
	assert_int_equal(rud_endpoint_create(&config, NULL, &endpoint), -EINVAL);
	start_in(true, 0, 0);
	change(CLIENT, config.classes, -EINVAL);
	connection = connect_with(AF31);
	assert_class(CLIENT, AF31, 26 % 7);
}
