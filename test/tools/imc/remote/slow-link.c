// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * slow-link FRONT BACK SERVER MILLISECONDS [--no-key]: passes what one client sends to FRONT on to
 * SERVER, from BACK, and returns the answers. It holds each datagram for that long.
 */
#include <arpa/inet.h>
#include <err.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>

#include "external/rdma/imc-rdma.h"

#define QUEUE_SIZE 256

enum side {
	FRONT,
	BACK,
	SIDES
};

static struct datagram {
	int64_t due;
	enum side leaves_by;
	ssize_t size;
	uint8_t bytes[2 * RUD_MAX_DATAGRAM];
} queue[QUEUE_SIZE];
static unsigned int queued, sent;

static struct pollfd sockets[SIDES];
static struct sockaddr_in peers[SIDES];

static int64_t milliseconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct sockaddr_in port_at(const char *address)
{
	return (struct sockaddr_in){ .sin_family = AF_INET,
				     .sin_port = htons(RUD_PORT),
				     .sin_addr.s_addr = inet_addr(address) };
}

static void open_side(enum side side, const char *address)
{
	struct sockaddr_in own = port_at(address);
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);

	if (fd < 0 || bind(fd, (struct sockaddr *)&own, sizeof(own)))
		err(1, "cannot bind to %s", address);
	sockets[side] = (struct pollfd){ .fd = fd, .events = POLLIN };
}

static void take(enum side side, long delay)
{
	struct datagram *datagram = &queue[queued % QUEUE_SIZE];
	struct sockaddr_in from;

	datagram->size = recvfrom(sockets[side].fd, datagram->bytes, sizeof(datagram->bytes), 0,
				  (struct sockaddr *)&from, &(socklen_t){ sizeof(from) });
	if (datagram->size < 0 || queued - sent == QUEUE_SIZE - 1)
		return;
	if (side == FRONT)
		peers[FRONT] = from;
	datagram->leaves_by = side == FRONT ? BACK : FRONT;
	datagram->due = milliseconds_now() + delay;
	queued++;
}

/* Returns the milliseconds until the next is due, or -1 if there is none. */
static int send_due(void)
{
	for (; sent != queued; sent++) {
		const struct datagram *datagram = &queue[sent % QUEUE_SIZE];
		int64_t left = datagram->due - milliseconds_now();

		if (left > 0)
			return (int)left;
		sendto(sockets[datagram->leaves_by].fd, datagram->bytes, datagram->size, 0,
		       (struct sockaddr *)&peers[datagram->leaves_by], sizeof(*peers));
	}
	return -1;
}

int main(int argc, char **argv)
{
	bool is_plain = argc > 5;

	if (argc < 5)
		errx(2, "usage: slow-link FRONT BACK SERVER MILLISECONDS [--no-key]");
	open_side(FRONT, argv[1]);
	open_side(BACK, argv[2]);
	peers[BACK] = port_at(argv[3]);
	while (poll(sockets, SIDES, send_due()) >= 0) {
		for (enum side side = FRONT; side < SIDES; side++)
			take(side, strtol(argv[4], NULL, 10));
		if (is_plain)
			peers[FRONT].sin_port = htons(RUD_PORT);
	}
	err(1, "cannot wait for datagrams");
}
