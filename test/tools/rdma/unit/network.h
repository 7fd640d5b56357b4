/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Two endpoints on a simulated network. The same seed gives the same run. */
#pragma once

#include "lib/endpoint.h"

#define MICROSECONDS(n) ((n) * (RUD_TICKS_PER_SECOND / 1000000))
#define HISTORY		1024

struct node {
	struct rud_link link;
	struct rud_endpoint *endpoint;
	struct rud_cq *cq;
	uint32_t address;
	bool cut_off; /* what it sends or is sent is lost */
	uint64_t busy_until;
};

/* A packet's headers, as they were sent. */
struct sent {
	const struct node *by;
	struct rud_route route;
	struct packet packet;
};

extern struct network {
	struct node client, server;
	struct rud_clock_page clock;
	uint64_t now, random;
	unsigned int loss, duplication; /* percent */
	uint64_t delay, jitter; /* jitter reorders */
	uint64_t spacing; /* between one node's packets; 0 delivers in batches */
	/* With a spacing: how many of a node's packets may wait for their turn, or 0 for any number. */
	unsigned int queue_limit;
	bool (*drops)(const struct sent *sent);
	/* The first HISTORY since sent_count was zeroed, the lost among them. */
	struct sent sent[HISTORY];
	size_t sent_count;
	uint64_t bytes_to_strangers; /* sent to any address but the other node's */
} net;

/* Ends the previous network, if any. The endpoints are net.clock's users. */
void network_start(const struct rud_config *config, unsigned int cq_depth);
uint32_t network_random(uint32_t limit);

/* Runs to the next event, or to @until. False once that is reached. */
bool network_step(uint64_t until);
void network_run(uint64_t ticks);

/* Hands @to a datagram at once. Its answers are in the history on return. */
void network_inject(struct node *to, const struct rud_route *from, const void *bytes, size_t size);
/* The payload is @fill repeated. Returns the datagram's size. */
size_t network_encode(const struct packet *packet, uint8_t fill,
		      uint8_t datagram[RUD_MAX_DATAGRAM]);
