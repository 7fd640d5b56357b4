// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * call-many PORT ADDRESS... <KEY: one keyed endpoint at that port asks each address for a byte. The
 * last is asked only after the others have been resent to for a while, and its outcome is printed.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdlib.h>
#include <time.h>

#include "imc-rdma.h"

#define FIRST_STAG	   0x101
#define HEAD_START_SECONDS 2

static void ask(struct rud_endpoint *endpoint, const char *address, struct rud_cq *cq)
{
	static uint8_t byte;
	struct rud_request read = {
		.operation = RUD_READ, .buffer = &byte, .length = 1, .stag = FIRST_STAG
	};
	uint32_t connection;

	if (rud_connect(endpoint, ntohl(inet_addr(address)), 0, cq, &connection) ||
	    rud_post(endpoint, connection, &read))
		errx(1, "cannot ask %s", address);
}

/* How much the library gets depends on the host's settings. This much is soon full on any host. */
static void shrink_send_buffers(void)
{
	for (int fd = 3; fd < 64; fd++)
		setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &(int){ 32768 }, sizeof(int));
}

int main(int argc, char **argv)
{
	struct rud_config config = rud_config_default();
	struct rud_completion completion;
	struct rud_cq *others, *last;
	uint8_t key[RUD_KEY_SIZE];
	struct rud_udp *udp;

	config.max_connections = RUD_MAX_CONNECTIONS;
	if (argc < 3 || fread(key, sizeof(key), 1, stdin) != 1)
		errx(2, "usage: call-many PORT ADDRESS... <KEY");
	if (rud_udp_open_keyed(0, strtoul(argv[1], NULL, 10), key, &config, &udp) ||
	    rud_cq_create(rud_udp_endpoint(udp), RUD_MAX_CONNECTIONS, 0, &others) ||
	    rud_cq_create(rud_udp_endpoint(udp), 1, 0, &last))
		errx(1, "cannot open an endpoint");
	shrink_send_buffers();

	for (int i = 2; i < argc - 1; i++)
		ask(rud_udp_endpoint(udp), argv[i], others);
	for (time_t start = time(NULL); argc > 3 && time(NULL) <= start + HEAD_START_SECONDS;)
		rud_udp_run(udp, 100);
	ask(rud_udp_endpoint(udp), argv[argc - 1], last);
	while (!rud_cq_poll(last, &completion))
		rud_udp_run(udp, -1);
	puts(rud_status_text(completion.status));
	rud_udp_close(udp);
	return 0;
}
