// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Two endpoints with a DTLS session, and somebody without the key who has recorded its datagrams.
 * He sends raw bytes or edited copies, as either end or from an address at which he hears nothing.
 * The session's keys are random, so encrypted bytes differ from one run of an input to the next.
 */
#include "../tools/rdma/dtls/hosts.h"
#include "fuzz.h"

#define KEY   1
#define STEPS 64

enum how {
	TO_CLIENT = 1,
	BY_STRANGER = 2,
	RAW_BYTES = 4,
	CUT = 8
};

static void forge(struct input *input, enum how how, size_t recorded, struct datagram *datagram)
{
	if (how & RAW_BYTES) {
		datagram->size = take(input, 1);
		for (size_t at = 0; at < datagram->size; at++)
			datagram->bytes[at] = take(input, 1);
		return;
	}
	*datagram = wire.recorded[take(input, 1) % recorded];
	for (size_t edits = take(input, 1) % 4; edits; edits--) {
		size_t at = take(input, 1) % datagram->size;

		datagram->bytes[at] ^= take(input, 1);
	}
	if (how & CUT)
		datagram->size = take(input, 1) % datagram->size;
}

/* Returns the size if it comes from the stranger. */
static size_t send_one(struct input *input, size_t recorded)
{
	static struct datagram datagram;
	struct place server = { SERVER_ADDRESS, RUD_PORT },
		     client = { CLIENT_ADDRESS, CALLING_PORT };
	enum how how = take(input, 1);

	forge(input, how, recorded, &datagram);
	datagram.from = how & TO_CLIENT ? server : client;
	datagram.to = how & TO_CLIENT ? client : server;
	if (how & BY_STRANGER)
		datagram.from.address = STRANGER_ADDRESS;
	wire_deliver(&datagram);
	wire_run(RUD_MS(2));
	return how & BY_STRANGER ? datagram.size : 0;
}

void fuzz_one(struct input *input)
{
	const struct rud_statistics *served;
	struct host *server, *client;
	size_t recorded, from_stranger = 0;
	uint64_t requests;

	wire_reset();
	server = host_start(SERVER_ADDRESS, CALLING_PORT, KEY);
	client = host_start(CLIENT_ADDRESS, CALLING_PORT, KEY);
	memset(server->region, 0x5a, REGION_SIZE);
	served = rud_statistics(server->carrier.endpoint);
	REQUIRE(host_read(client, SERVER_ADDRESS) == RUD_SUCCESS);
	recorded = wire.count;
	requests = served->requests_received;

	for (int step = 0; step < STEPS && input->size; step++) {
		from_stranger += send_one(input, recorded);
		REQUIRE(wire.bytes_to_nobody <= from_stranger);
	}
	REQUIRE(served->requests_received == requests && !served->duplicates);
	wire.hellos = 0;
	REQUIRE(host_read(client, SERVER_ADDRESS) == RUD_SUCCESS && !wire.hellos);
	REQUIRE(!memcmp(client->region, server->region, REGION_SIZE));
	wire_reset();
}

/* The first datagrams, unchanged, in each direction and from each sender. */
void make_seeds(void)
{
	for (unsigned int how = 0; how < RAW_BYTES; how++) {
		uint8_t steps[10][3] = { 0 };

		for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
			steps[i][0] = how;
			steps[i][1] = i;
		}
		save_seed(steps, sizeof(steps), "", 0);
	}
}
