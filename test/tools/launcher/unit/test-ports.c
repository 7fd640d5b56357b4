// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The values of --forward, and the network that they lead to. */
#include "options/ports.h"
#include "rig.h"

TEST(a_port_is_tcp_on_the_loopback_address_unless_it_says_otherwise)
{
	struct port plain = port_parse("8000:80"), full = port_parse("127.0.0.2:1:65535/udp");

	assert_int_equal(ntohl(plain.host.sin_addr.s_addr), INADDR_LOOPBACK);
	assert_int_equal(ntohs(plain.host.sin_port), 8000);
	assert_int_equal(plain.guest_port, 80);
	assert_false(plain.is_udp);
	assert_int_equal(ntohl(full.host.sin_addr.s_addr), INADDR_LOOPBACK + 1);
	assert_int_equal(full.guest_port, 65535);
	assert_true(full.is_udp);
}

TEST(anything_else_is_refused)
{
	assert_has(refusal_of("--forward 80"), "ports from 1 to 65535");
	assert_has(refusal_of("--forward 0:80"), "ports from 1 to 65535");
	assert_has(refusal_of("--forward 80:65536"), "ports from 1 to 65535");
	assert_has(refusal_of("--forward 80:80/sctp"), "ports from 1 to 65535");
	assert_has(refusal_of("--forward 80:80,restrict=off"), "ports from 1 to 65535");
	assert_has(refusal_of("--forward here:80:80"), "IPv4 address");
}

TEST(a_forward_leaves_the_guest_otherwise_cut_off)
{
	assert_has(command_for("--forward 8000:80"),
		   "hostfwd=tcp:127.0.0.1:8000-:80,ipv6=off,restrict=on");
	assert_has(command_for("--forward localhost:8000:80/tcp --net"),
		   "127.0.0.1:8000-:80,ipv6=off,restrict=off");
	assert_lacks(command_for(""), "-netdev");
}

TEST(only_udp_goes_through_the_relay)
{
	assert_has(command_for("--forward 1:2/udp"), "socket,id=relay");
	assert_lacks(command_for("--forward 1:2/udp"), "hostfwd");
	assert_lacks(command_for("--forward 1:2"), "relay");
	assert_has(plan_for("--forward 1:2/udp"), "udp_relay ");
}

TEST(udp_ports_have_a_limit)
{
	GString *flags = g_string_new(NULL);

	for (int port = 1; port <= MAX_UDP_PORTS; port++)
		g_string_append_printf(flags, " --forward %d:1/udp", port);
	assert_string_equal(refusal_of(flags->str), "(accepted)");
	assert_has(refusal_of(g_string_append(flags, " --forward 99:1/udp")->str), "at most 32");
}
