// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The RDMA packet parser, and two live endpoints that get forged packets among
 * their own traffic. A stranger sends from a third address, and hears nothing.
 */
#include "../tools/rdma/unit/network.h"
#include "fuzz.h"

#define REGION	    4096
#define MARGIN	    64 /* writable memory that is not registered */
#define UNTOUCHED   0x5a
#define FIRST_PSN   0xfffffffd
#define STEPS	    64
#define QUEUE_DEPTH 8

/* The first two that a table issues. */
#define WRITABLE  0x101
#define READ_ONLY 0x202

#define BY_STRANGER 2

enum step {
	RAW,
	FORGE,
	POST,
	RUN,
	CLOSE,
	DEREGISTER,
	LOSE,
	STEP_KINDS
};

static _Alignas(8) uint8_t writable[MARGIN + REGION + MARGIN], read_only[REGION];
static uint32_t connection;
/* A buffer is freed on completion, so that ASan sees any later use. */
static void *buffers[STEPS];
static unsigned int posted;
static uint64_t bytes_from_strangers;

static void require_round_trip(const uint8_t *bytes, size_t size)
{
	uint8_t first[RUD_MAX_DATAGRAM], second[RUD_MAX_DATAGRAM];
	struct packet packet, again;

	if (!wire_decode(&packet, bytes, size))
		return;
	REQUIRE(network_encode(&packet, 0, first) == size);
	/* Reserved bits are dropped, but these have none. */
	REQUIRE(!memcmp(first, bytes, 3) && !memcmp(first + 4, bytes + 4, 8));
	REQUIRE(wire_decode(&again, first, size));
	REQUIRE(again.ses.key == packet.ses.key &&
		again.ses.buffer_offset == packet.ses.buffer_offset &&
		again.ses.piece_offset == packet.ses.piece_offset &&
		again.ses.length == packet.ses.length);
	REQUIRE(network_encode(&again, 0, second) == size);
	REQUIRE(!memcmp(first, second, size));
}

static void inject(uint8_t how, const uint8_t *bytes, size_t size)
{
	struct rud_route from = { .address = (how & 1 ? net.server : net.client).address +
					     (how & BY_STRANGER),
				  .tos = how >> 2 };
	uint8_t *copy = exact_copy(bytes, size);

	require_round_trip(copy, size);
	if (how & BY_STRANGER)
		bytes_from_strangers += size;
	network_inject(how & 1 ? &net.client : &net.server, &from, copy, size);
	free(copy);
}

static void inject_raw(struct input *input)
{
	uint8_t how = take(input, 1);
	size_t size = take(input, 2);

	size = earlier(size, input->size);
	inject(how, input->bytes, size);
	input->bytes += size;
	input->size -= size;
}

/* Changes a few header bytes of a real packet, whose ids and PSNs fit. */
static void forge(struct input *input)
{
	uint8_t bytes[RUD_MAX_DATAGRAM] = { 0 };
	const struct sent *sent;
	uint8_t how;
	size_t size;

	if (!net.sent_count)
		return;
	sent = &net.sent[net.sent_count - 1 - take(input, 1) % net.sent_count];
	/* What a stranger was sent is the one thing that it must not know. */
	if (sent->route.address != (sent->by == &net.server ? net.client : net.server).address)
		return;
	size = network_encode(&sent->packet, 0xee, bytes);
	how = take(input, 1);
	for (int changes = how % 8; changes; changes--) {
		size_t at = take(input, 1) % wire_header_size(&sent->packet);

		bytes[at] += take(input, 1);
	}
	inject((sent->by == &net.server) | (how & 8 ? BY_STRANGER : 0), bytes,
	       size + (int8_t)take(input, 1) % 13);
}

static void post(struct input *input)
{
	uint8_t how = take(input, 1);
	struct rud_request request = {
		.id = posted,
		.operation = how & 1 ? RUD_READ : RUD_WRITE,
		.stag = how & 2 ? READ_ONLY : WRITABLE,
		.has_header_data = how & 4,
	};

	request.offset = take(input, 2) % (REGION + 2);
	request.length = take(input, 2) % (REGION + 2);
	request.buffer = calloc(1, request.length);
	if (rud_post(net.client.endpoint, connection, &request))
		free(request.buffer);
	else
		buffers[posted++] = request.buffer;
}

static void poll_queues(void)
{
	struct rud_completion completion;

	while (rud_cq_poll(net.server.cq, &completion) == 1)
		REQUIRE(completion.operation >= RUD_INCOMING_WRITE);
	while (rud_cq_poll(net.client.cq, &completion) == 1) {
		if (completion.operation >= RUD_INCOMING_WRITE)
			continue;
		REQUIRE(completion.id < posted && buffers[completion.id]);
		free(buffers[completion.id]);
		buffers[completion.id] = NULL;
	}
}

static void start(struct input *input)
{
	static FILE *log;
	struct rud_config config = rud_config_default();
	uint32_t stag;

	/* With a fixed seed, the fuzzer would learn the secrets from the comparisons that it watches. */
	for (size_t i = 0; i < input->size; i++)
		config.seed = config.seed * 257 + input->bytes[i];
	log = log ?: fopen("/dev/null", "w");
	config.log = log;
	config.window = 2 + take(input, 1) % (RUD_MAX_WINDOW - 1);
	config.payload_size = 64 << take(input, 1) % 8;
	config.max_connections = 2;
	config.patience = config.idle_limit = RUD_MS(100);
	config.fixed_first_psn = true;
	config.first_psn = FIRST_PSN;
	network_start(&config, QUEUE_DEPTH);

	posted = bytes_from_strangers = 0;
	memset(writable, UNTOUCHED, sizeof(writable));
	memset(read_only, UNTOUCHED, sizeof(read_only));
	REQUIRE(!rud_register(net.server.endpoint, writable + MARGIN, REGION,
			      RUD_REMOTE_READ | RUD_REMOTE_WRITE, &stag) &&
		stag == WRITABLE);
	REQUIRE(!rud_register(net.server.endpoint, read_only, REGION, RUD_REMOTE_READ, &stag) &&
		stag == READ_ONLY);
	REQUIRE(!rud_listen(net.server.endpoint, 0, net.server.cq));
	REQUIRE(!rud_connect(net.client.endpoint, net.server.address, 0, net.client.cq,
			     &connection));
}

static bool is_untouched(const uint8_t *bytes, size_t size)
{
	return *bytes == UNTOUCHED && !memcmp(bytes, bytes + 1, size - 1);
}

static void take_step(struct input *input)
{
	switch (take(input, 1) % STEP_KINDS) {
	case RAW:
		inject_raw(input);
		break;
	case FORGE:
		forge(input);
		break;
	case POST:
		post(input);
		break;
	case RUN:
		network_run(MICROSECONDS(25ull << take(input, 1) % 12));
		break;
	case CLOSE:
		rud_close(net.client.endpoint, connection);
		break;
	case DEREGISTER:
		rud_deregister(net.server.endpoint, READ_ONLY);
		break;
	default:
		net.loss = take(input, 1) % 101;
		net.jitter = MICROSECONDS(take(input, 1));
	}
}

void fuzz_one(struct input *input)
{
	start(input);
	for (int step = 0; input->size && step < STEPS; step++) {
		take_step(input);
		poll_queues();
		REQUIRE(net.bytes_to_strangers <= 3 * bytes_from_strangers);
	}

	/* Whatever state they are in, silence must end it. */
	net.server.cut_off = true;
	rud_close(net.client.endpoint, connection);
	network_run(RUD_MS(400));
	poll_queues();
	REQUIRE(net.bytes_to_strangers <= 3 * bytes_from_strangers);
	for (unsigned int i = 0; i < posted; i++)
		REQUIRE(!buffers[i]);
	REQUIRE(!rud_statistics(net.client.endpoint)->connections);
	REQUIRE(!rud_statistics(net.server.endpoint)->connections);
	REQUIRE(is_untouched(read_only, REGION));
	REQUIRE(is_untouched(writable, MARGIN));
	REQUIRE(is_untouched(writable + MARGIN + REGION, MARGIN));
}

void make_seeds(void)
{
	uint8_t bytes[RUD_MAX_DATAGRAM];

	for (uint8_t how = 0; how < 5; how++) {
		const uint8_t script[] = { 14,	  how, POST, how, 0, 3,	  8,	0,     RUN, 3,
					   FORGE, 0,   1,    7,	  1, 0,	  LOSE, 20,    99,  POST,
					   how,	  0,   0,    0,	  8, RUN, 9,	CLOSE, RUN, 9 };
		/* A stranger repeats the client's first request. */
		const uint8_t copied[] = { 14,	4, POST,  how, 0, 0, 4,	  0,
					   RUN, 0, FORGE, 0,   8, 0, RUN, 9 };
		struct packet packet = {
			.type = PDS_REQUEST,
			.next = NEXT_REQUEST,
			.flags = PDS_SYN,
			.source = 1,
			.ses = { .opcode = how, .key = WRITABLE, .piece_length = 32, .length = 32 },
		};
		size_t size = network_encode(&packet, 1, bytes);
		const uint8_t head[] = { 126, 4, RAW, BY_STRANGER, 0, size };

		save_seed(script, sizeof(script), "", 0);
		save_seed(copied, sizeof(copied), "", 0);
		save_seed(head, sizeof(head), bytes, size);
	}
}
