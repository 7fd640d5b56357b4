// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Loss, duplication, delay and reordering, in simulated time. */
#include "network.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct datagram {
	struct datagram *next;
	struct node *by;
	struct rud_route route;
	uint64_t due;
	size_t size;
	uint8_t bytes[];
};

struct network net;

static struct datagram *being_filled, *in_transit;

uint32_t network_random(uint32_t limit)
{
	net.random = net.random * 6364136223846793005ull + 1442695040888963407;
	return (net.random >> 32) % limit;
}

static struct node *peer_of(const struct node *node)
{
	return node == &net.client ? &net.server : &net.client;
}

static void send_copy(const struct datagram *original)
{
	size_t size = sizeof(*original) + original->size;
	struct datagram *copy, **place = &in_transit;
	struct node *by = original->by;

	if (net.queue_limit && by->busy_until > net.now + net.queue_limit * net.spacing)
		return;
	copy = malloc(size);
	assert(copy);
	memcpy(copy, original, size);
	by->busy_until = net.spacing + (by->busy_until > net.now ? by->busy_until : net.now);
	copy->due = by->busy_until + net.delay + network_random(net.jitter + 1);
	while (*place && (*place)->due <= copy->due)
		place = &(*place)->next;
	copy->next = *place;
	*place = copy;
}

/* Decides the fate of the datagram that an endpoint has finished. */
static void launch(void)
{
	struct datagram *datagram = being_filled;
	struct sent sent;
	bool well_formed;

	if (!datagram)
		return;
	being_filled = NULL;
	sent = (struct sent){ .by = datagram->by, .route = datagram->route };
	well_formed = wire_decode(&sent.packet, datagram->bytes, datagram->size);
	assert(well_formed);
	sent.packet.payload = NULL;
	if (net.sent_count < HISTORY)
		net.sent[net.sent_count++] = sent;
	if (sent.route.address != peer_of(sent.by)->address)
		net.bytes_to_strangers += datagram->size;

	if (!sent.by->cut_off && !peer_of(sent.by)->cut_off &&
	    sent.route.address == peer_of(sent.by)->address && !(net.drops && net.drops(&sent)) &&
	    network_random(100) >= net.loss) {
		send_copy(datagram);
		if (network_random(100) < net.duplication)
			send_copy(datagram);
	}
	free(datagram);
}

static void *reserve(struct rud_link *link, const struct rud_route *route, size_t size)
{
	launch();
	being_filled = malloc(sizeof(*being_filled) + size);
	assert(being_filled);
	*being_filled =
		(struct datagram){ .by = (struct node *)link, .route = *route, .size = size };
	return being_filled->bytes;
}

static void start_node(struct node *node, uint32_t address, struct rud_config config,
		       unsigned int cq_depth)
{
	int error;

	*node = (struct node){ .link.reserve = reserve, .address = address };
	config.seed = config.seed * 2 + address;
	config.clock = &net.clock;
	error = rud_endpoint_create(&config, &node->link, &node->endpoint)
			?: rud_cq_create(node->endpoint, cq_depth,
					 RUD_CQ_RAW_STAMP | RUD_CQ_WALL_CLOCK, &node->cq);
	assert(!error);
}

void network_start(const struct rud_config *config, unsigned int cq_depth)
{
	launch();
	while (in_transit) {
		struct datagram *next = in_transit->next;

		free(in_transit);
		in_transit = next;
	}
	rud_endpoint_destroy(net.client.endpoint);
	rud_endpoint_destroy(net.server.endpoint);

	memset(&net, 0, sizeof(net));
	net.now = RUD_MS(1000);
	net.random = config->seed;
	net.delay = MICROSECONDS(50);
	rud_clock_set(&net.clock, 0, 0);
	start_node(&net.client, 0xc0000201, *config, cq_depth);
	start_node(&net.server, 0xc0000202, *config, cq_depth);
}

void network_inject(struct node *to, const struct rud_route *from, const void *bytes, size_t size)
{
	rud_receive(to->endpoint, from, bytes, size, net.now);
	launch();
}

bool network_step(uint64_t until)
{
	uint64_t next = earlier(until, rud_advance(net.client.endpoint, net.now));

	next = earlier(next, rud_advance(net.server.endpoint, net.now));
	launch();
	if (in_transit)
		next = earlier(next, in_transit->due);
	net.now = next > net.now ? next : net.now + 1;

	while (in_transit && in_transit->due <= net.now) {
		struct datagram *datagram = in_transit;
		struct rud_route from = { .address = datagram->by->address,
					  .tos = datagram->route.tos };

		in_transit = datagram->next;
		network_inject(peer_of(datagram->by), &from, datagram->bytes, datagram->size);
		free(datagram);
	}
	return net.now < until;
}

void network_run(uint64_t ticks)
{
	uint64_t until = net.now + ticks;

	while (network_step(until))
		;
}

size_t network_encode(const struct packet *packet, uint8_t fill, uint8_t datagram[RUD_MAX_DATAGRAM])
{
	memset(wire_encode(packet, datagram), fill, wire_payload_size(packet));
	return wire_header_size(packet) + wire_payload_size(packet);
}
