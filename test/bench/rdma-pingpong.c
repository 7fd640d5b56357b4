// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * fi_pingpong's measurement on our library: two ends answer each message with
 * one of the same size, polling all the while. A message is a WRITE with header
 * data. rdma-pingpong OWN PEER SIZE ROUNDS first|second [keyed]; the first
 * prints the microseconds for one message, one way.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "imc-rdma.h"

#define WARM_UP 100

/* Both ends register one region, so each knows the other's STAG. */
struct end {
	struct rud_udp *udp;
	struct rud_endpoint *endpoint;
	struct rud_cq *cq;
	uint32_t connection, stag, size;
	uint8_t *outgoing, *incoming;
};

static void must(int result, const char *action)
{
	if (result < 0)
		errx(1, "cannot %s: %s", action, strerror(-result));
}

static uint32_t address_of(const char *text)
{
	return ntohl(inet_addr(text));
}

static double microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void send_message(struct end *end, uint64_t round)
{
	struct rud_request write = {
		.operation = RUD_WRITE,
		.buffer = end->outgoing,
		.length = end->size,
		.stag = end->stag,
		.unsignalled = true,
		.has_header_data = true,
		.header_data = round,
	};

	must(rud_post(end->endpoint, end->connection, &write), "post");
}

static void await_message(struct end *end, uint64_t round)
{
	struct rud_completion completion;

	while (!rud_cq_poll(end->cq, &completion))
		must(rud_udp_run(end->udp, 0), "run");
	if (completion.status || completion.header_data != round || completion.length != end->size)
		errx(1, "round %lu: %s", round,
		     completion.status ? rud_status_text(completion.status)
				       : "the wrong message came");
	end->connection = completion.connection;
}

static void open_end(struct end *end, const char *own, uint16_t port, bool keyed)
{
	static const uint8_t key[RUD_KEY_SIZE] = "any key takes as long as another";
	struct rud_config config = rud_config_default();

	end->outgoing = malloc(end->size);
	end->incoming = calloc(1, end->size);
	if (!end->outgoing || !end->incoming)
		errx(1, "out of memory");
	memset(end->outgoing, 0x5a, end->size);

	must(keyed ? rud_udp_open_keyed(address_of(own), port, key, &config, &end->udp)
		   : rud_udp_open(address_of(own), &config, &end->udp),
	     "bind");
	end->endpoint = rud_udp_endpoint(end->udp);
	must(rud_cq_create(end->endpoint, 64, 0, &end->cq), "create a queue");
	must(rud_register(end->endpoint, end->incoming, end->size, RUD_REMOTE_WRITE, &end->stag),
	     "register");
}

int main(int argc, char **argv)
{
	static struct end end;
	uint64_t rounds;
	double start = 0;
	bool first;

	if (argc != 6 && (argc != 7 || strcmp(argv[6], "keyed") != 0))
		errx(2, "usage: rdma-pingpong OWN PEER SIZE ROUNDS first|second [keyed]");
	end.size = strtoul(argv[3], NULL, 10);
	rounds = strtoull(argv[4], NULL, 10);
	first = !strcmp(argv[5], "first");
	open_end(&end, argv[1], first ? 0 : RUD_PORT, argc == 7);
	must(first ? rud_connect(end.endpoint, address_of(argv[2]), 0, end.cq, &end.connection)
		   : rud_listen(end.endpoint, 0, end.cq),
	     "connect");

	for (uint64_t round = 0; round < WARM_UP + rounds; round++) {
		if (round == WARM_UP)
			start = microseconds();
		if (first)
			send_message(&end, round);
		await_message(&end, round);
		if (!first)
			send_message(&end, round);
	}
	if (first) {
		printf("%.3f\n", (microseconds() - start) / (double)rounds / 2);
		rud_close(end.endpoint, end.connection);
	}
	while (rud_statistics(end.endpoint)->connections)
		rud_udp_run(end.udp, 1);
	if (memcmp(end.incoming, end.outgoing, end.size) != 0)
		errx(1, "the data arrived damaged");
	return 0;
}
