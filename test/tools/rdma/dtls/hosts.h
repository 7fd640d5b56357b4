/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Endpoints with the real DTLS layer and mbedTLS, on a simulated network with simulated time. */
#pragma once

#include "lib/dtls/dtls.h"

#define SERVER_ADDRESS	 0xc0000201
#define CLIENT_ADDRESS	 0xc0000202
#define STRANGER_ADDRESS 0xc6336401
#define CALLING_PORT	 50000

#define REGION_SIZE 20000
#define MAX_HOSTS   8
#define RECORDED    256

struct place {
	uint32_t address;
	uint16_t port;
};

struct datagram {
	struct place from, to;
	size_t size;
	uint8_t bytes[RUD_MAX_DATAGRAM + RECORD_OVERHEAD];
};

/* Each serves its region at RUD_PORT, and calls from its place. */
struct host {
	struct rud_link link;
	struct carrier carrier;
	struct layer *layer; /* NULL once it has stopped */
	struct rud_cq *cq;
	struct place place;
	uint32_t stag;
	uint64_t nap; /* if set, it runs only once in so many ticks, and its datagrams wait */
	uint64_t wakes_at;
	_Alignas(8) uint8_t region[REGION_SIZE];
};

extern struct wire {
	uint64_t now;
	/* Sees each datagram on its way, and may change it. False drops it. */
	bool (*passes)(struct datagram *datagram);
	/* The first RECORDED since the count was zeroed, as they were sent. */
	struct datagram recorded[RECORDED];
	size_t count;
	unsigned int hellos;
	uint64_t bytes_to_nobody;
} wire;

/* Stops all hosts, and forgets all that was sent. */
void wire_reset(void);
void wire_run(uint64_t ticks);
/* Hands a datagram to the host at its destination, if there is one. */
void wire_deliver(const struct datagram *datagram);

/* All bytes of its key are @key. */
struct host *host_start(uint32_t address, uint16_t port, uint8_t key);
/* It tells its peers. */
void host_close(struct host *host);
/* As if it were killed: no peer is told. */
void host_stop(struct host *host);
uint32_t host_connect(struct host *host, uint32_t address);
/* Starts a READ of a peer's whole region into @host's own. */
void host_post(struct host *host, uint32_t connection);
enum rud_status host_await(struct host *host);
/* The three steps above, and a close. */
enum rud_status host_read(struct host *host, uint32_t address);

static inline struct dtls *dtls_of(const struct host *host)
{
	return (struct dtls *)host->layer;
}
