// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Time moves a millisecond at a step, and each step delivers what the previous one has sent. */
#include "hosts.h"

#include <stdlib.h>

#include "lib/path.h"

#define QUEUE_SIZE 256

struct wire wire;

static struct host hosts[MAX_HOSTS];
static struct datagram queue[QUEUE_SIZE];
static unsigned int queued, delivered;

/* For the one host that may nap. */
static struct datagram backlog[QUEUE_SIZE];
static unsigned int waiting;

/* A fault of the rig, not a result. */
static void must(int error)
{
	if (error)
		abort();
}

static void *reserve_in_layer(struct rud_link *link, const struct rud_route *route, size_t size)
{
	struct layer *layer = ((struct host *)link)->layer;

	return layer->reserve(layer, route, size);
}

static bool is_ready(struct rud_link *link, const struct rud_route *route)
{
	struct layer *layer = ((struct host *)link)->layer;

	return layer->is_ready(layer, route);
}

static void *reserve_on_wire(struct carrier *carrier, const struct way *way, size_t size)
{
	struct host *host = (void *)((char *)carrier - offsetof(struct host, carrier));
	struct datagram *datagram;

	if (queued - delivered == QUEUE_SIZE)
		return NULL;
	datagram = &queue[queued++ % QUEUE_SIZE];
	must(size > sizeof(datagram->bytes));
	datagram->from =
		(struct place){ host->place.address, way->is_call ? host->place.port : RUD_PORT };
	datagram->to = (struct place){ way->address, way->port };
	datagram->size = size;
	return datagram->bytes;
}

static void fail_calls(struct carrier *carrier, uint32_t address, enum rud_status status)
{
	endpoint_fail_calls(carrier->endpoint, address, status);
}

static void renew_calls(struct carrier *carrier, uint32_t address)
{
	endpoint_renew_calls(carrier->endpoint, address);
}

struct host *host_start(uint32_t address, uint16_t port, uint8_t key)
{
	static uint64_t seed;
	struct rud_config config = rud_config_default();
	uint8_t key_bytes[RUD_KEY_SIZE];
	struct host *host = hosts;

	while (host->layer)
		must(++host == hosts + MAX_HOSTS);
	*host = (struct host){
		.link.reserve = reserve_in_layer,
		.carrier = { .now = wire.now,
			     .reserve = reserve_on_wire,
			     .fail = fail_calls,
			     .renew = renew_calls },
		.place = { address, port },
	};
	memset(key_bytes, key, sizeof(key_bytes));
	must(dtls_create(key_bytes, &host->layer));
	host->layer->carrier = &host->carrier;
	/* No two of the tests' addresses share a bucket with this. */
	dtls_of(host)->random.hash = 0x9e3779b97f4a7c15;

	config.seed = ++seed;
	must(rud_endpoint_create(&config, &host->link, &host->carrier.endpoint));
	endpoint_wait_for_link(host->carrier.endpoint, is_ready);
	must(rud_cq_create(host->carrier.endpoint, 16, 0, &host->cq));
	must(rud_register(host->carrier.endpoint, host->region, REGION_SIZE, RUD_REMOTE_READ,
			  &host->stag));
	must(rud_listen(host->carrier.endpoint, 0, NULL));
	return host;
}

void host_close(struct host *host)
{
	if (!host->layer)
		return;
	host->layer->close(host->layer);
	host->layer = NULL;
	rud_endpoint_destroy(host->carrier.endpoint);
}

void host_stop(struct host *host)
{
	unsigned int before = queued;

	host_close(host);
	queued = before;
}

void wire_reset(void)
{
	for (struct host *host = hosts; host < hosts + MAX_HOSTS; host++)
		host_stop(host);
	delivered = queued;
	waiting = 0;
	wire.now = RUD_MS(1000000);
	wire.passes = NULL;
	wire.count = wire.hellos = wire.bytes_to_nobody = 0;
}

void wire_deliver(const struct datagram *datagram)
{
	struct way from = { .address = datagram->from.address,
			    .port = datagram->from.port,
			    .is_call = datagram->to.port != RUD_PORT };

	for (struct host *host = hosts; host < hosts + MAX_HOSTS; host++) {
		uint8_t *exact;

		if (!host->layer || host->place.address != datagram->to.address ||
		    (from.is_call && host->place.port != datagram->to.port))
			continue;
		if (wire.now < host->wakes_at) {
			if (waiting < QUEUE_SIZE)
				backlog[waiting++] = *datagram;
			return;
		}
		/* With no slack, so that ASan sees a read past the end. */
		exact = malloc(datagram->size);
		memcpy(exact, datagram->bytes, datagram->size);
		host->layer->receive(host->layer, &from, exact, datagram->size, wire.now);
		free(exact);
		return;
	}
	wire.bytes_to_nobody += datagram->size;
}

static void deliver_backlog(void)
{
	for (unsigned int i = 0; i < waiting; i++)
		wire_deliver(&backlog[i]);
	waiting = 0;
}

static void step(void)
{
	for (unsigned int end = queued; delivered != end; delivered++) {
		struct datagram *datagram = &queue[delivered % QUEUE_SIZE];

		if (wire.count < RECORDED)
			wire.recorded[wire.count++] = *datagram;
		wire.hellos += record_is_client_hello(datagram->bytes, datagram->size);
		if (!wire.passes || wire.passes(datagram))
			wire_deliver(datagram);
	}
	wire.now += RUD_MS(1);
	for (struct host *host = hosts; host < hosts + MAX_HOSTS; host++) {
		if (!host->layer || wire.now < host->wakes_at)
			continue;
		host->carrier.now = wire.now;
		if (host->wakes_at)
			deliver_backlog();
		host->wakes_at = host->nap ? wire.now + host->nap : 0;
		rud_advance(host->carrier.endpoint, wire.now);
		/* Twice, as on sockets. */
		host->layer->advance(host->layer);
		host->layer->advance(host->layer);
	}
}

void wire_run(uint64_t ticks)
{
	for (uint64_t end = wire.now + ticks; wire.now < end;)
		step();
}

uint32_t host_connect(struct host *host, uint32_t address)
{
	uint32_t connection;

	must(rud_connect(host->carrier.endpoint, address, 0, host->cq, &connection));
	return connection;
}

void host_post(struct host *host, uint32_t connection)
{
	memset(host->region, 0, REGION_SIZE);
	must(rud_post(host->carrier.endpoint, connection,
		      &(struct rud_request){ .operation = RUD_READ,
					     .buffer = host->region,
					     .length = REGION_SIZE,
					     .stag = host->stag }));
}

enum rud_status host_await(struct host *host)
{
	struct rud_completion completion;

	while (!rud_cq_poll(host->cq, &completion))
		step();
	return completion.status;
}

enum rud_status host_read(struct host *host, uint32_t address)
{
	uint32_t connection = host_connect(host, address);
	enum rud_status status;

	host_post(host, connection);
	status = host_await(host);
	rud_close(host->carrier.endpoint, connection);
	wire_run(RUD_MS(10));
	return status;
}
