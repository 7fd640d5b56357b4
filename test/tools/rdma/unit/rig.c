// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What the RDMA tests share. */
#include "rig.h"

#include <stdlib.h>

_Alignas(8) uint8_t remote[REGION], local[REGION];
uint32_t stag, connection;

static FILE *log_file;
static char *log_text;
static size_t log_size;
static uint16_t client_id, server_id;
static struct sent doomed;

struct rud_config usual_config(void)
{
	struct rud_config config = rud_config_default();

	config.fixed_first_psn = true;
	config.first_psn = PSN(0);
	return config;
}

uint32_t connect_with(uint8_t tos)
{
	uint32_t number;

	assert_int_equal(rud_connect(CLIENT->endpoint, SERVER->address, tos, CLIENT->cq, &number),
			 0);
	return number;
}

void start_with(struct rud_config config)
{
	static uint8_t pattern[REGION];

	if (log_file) {
		fclose(log_file);
		free(log_text);
	}
	config.log = log_file = open_memstream(&log_text, &log_size);
	network_start(&config, QUEUE_DEPTH);
	if (!pattern[0])
		for (uint32_t i = 0; i < REGION; i++)
			pattern[i] = 1 + (i * 2654435761u >> 24) % 200;
	memcpy(remote, pattern, REGION);
	memset(local, 0, REGION);
	assert_int_equal(rud_register(SERVER->endpoint, remote, REGION,
				      RUD_REMOTE_READ | RUD_REMOTE_WRITE, &stag),
			 0);
	assert_int_equal(rud_listen(SERVER->endpoint, 0, SERVER->cq), 0);
	connection = connect_with(0);
}

void start(void)
{
	start_with(usual_config());
}

static void open_connection(void)
{
	assert_int_equal(outcome_of(request_for(RUD_WRITE, 0, 0)), RUD_SUCCESS);
	client_id = last_sent(SERVER, PDS_ACK)->packet.destination;
	server_id = last_sent(SERVER, PDS_ACK)->packet.source;
	net.sent_count = 0;
}

void start_open(void)
{
	start();
	open_connection();
}

void start_playing(struct node *node, struct rud_config config)
{
	start_with(config);
	open_connection();
	node->cut_off = true;
}

const char *logged(void)
{
	fflush(log_file);
	return log_text;
}

unsigned int occurrences(const char *text, const char *words)
{
	unsigned int count = 0;

	for (; (text = strstr(text, words)); text++)
		count++;
	return count;
}

struct rud_request request_for(enum rud_operation operation, uint64_t offset, uint32_t length)
{
	return (struct rud_request){ .id = offset,
				     .operation = operation,
				     .buffer = local + offset % REGION,
				     .length = length,
				     .stag = stag,
				     .offset = offset };
}

void post(struct rud_request request)
{
	assert_int_equal(rud_post(CLIENT->endpoint, connection, &request), 0);
}

struct rud_completion await(struct node *node)
{
	uint64_t limit = net.now + RUD_MS(60000);
	struct rud_completion completion;
	int found;

	while (!(found = rud_cq_poll(node->cq, &completion))) {
		/* What a timer completes is seen before time moves on. */
		rud_advance(node->endpoint, net.now);
		found = rud_cq_poll(node->cq, &completion);
		if (found)
			break;
		assert_true(network_step(limit));
	}
	assert_int_equal(found, 1);
	return completion;
}

enum rud_status outcome_of(struct rud_request request)
{
	post(request);
	return await(CLIENT).status;
}

void assert_no_completion(struct node *node)
{
	struct rud_completion completion;

	assert_int_equal(rud_cq_poll(node->cq, &completion), 0);
}

static bool matches(const struct sent *sent, const struct node *by, enum pds_type type)
{
	return sent->by == by &&
	       (sent->packet.type == type || (type == PDS_ACK && sent->packet.type == PDS_ACK_CC));
}

unsigned int count_sent(const struct node *by, enum pds_type type)
{
	unsigned int count = 0;

	for (size_t i = 0; i < net.sent_count; i++)
		count += matches(&net.sent[i], by, type);
	return count;
}

const struct sent *last_sent(const struct node *by, enum pds_type type)
{
	size_t i = net.sent_count;

	while (i && !matches(&net.sent[i - 1], by, type))
		i--;
	assert_true(i);
	return &net.sent[i - 1];
}

static bool drops_doomed(const struct sent *sent)
{
	if (!matches(sent, doomed.by, doomed.packet.type) || sent->packet.psn != doomed.packet.psn)
		return false;
	net.drops = NULL;
	return true;
}

void drop_once(const struct node *by, enum pds_type type, uint32_t psn)
{
	doomed = (struct sent){ .by = by, .packet = { .type = type, .psn = psn } };
	net.drops = drops_doomed;
}

void tell_with_tos(struct node *to, struct packet packet, uint8_t tos)
{
	struct rud_route from = { .address = (to == SERVER ? CLIENT : SERVER)->address,
				  .tos = tos,
				  .proved = true };
	uint8_t datagram[RUD_MAX_DATAGRAM];

	net.sent_count = 0;
	network_inject(to, &from, datagram, network_encode(&packet, FILL, datagram));
}

void tell(struct node *to, struct packet packet)
{
	tell_with_tos(to, packet, 0);
}

struct packet write_packet(int n, uint8_t flags, uint32_t size)
{
	return (struct packet){
		.type = PDS_REQUEST,
		.next = NEXT_REQUEST,
		.flags = flags,
		.psn = PSN(n),
		.clear = PSN(0),
		.source = client_id,
		.destination = flags & PDS_SYN ? n : server_id,
		.ses = { .opcode = SES_WRITE,
			 .flags = SES_SOM | SES_EOM,
			 .message = n,
			 .key = stag,
			 .piece_length = size,
			 .length = size },
	};
}

struct packet control_packet(enum pds_control type, int n)
{
	return (struct packet){ .type = PDS_CONTROL,
				.next = type,
				.flags = PDS_AR,
				.psn = PSN(n),
				.argument = PSN(n),
				.source = client_id,
				.destination = server_id };
}

struct packet ack_packet(int n)
{
	return (struct packet){ .type = PDS_ACK,
				.psn = PSN(n),
				.cack = PSN(n),
				.source = server_id,
				.destination = client_id };
}

struct packet nack_packet(int n, enum pds_nack code)
{
	return (struct packet){ .type = PDS_NACK,
				.psn = PSN(n),
				.nack = code,
				.source = server_id,
				.destination = client_id };
}

const struct packet *the_answer(void)
{
	assert_int_equal(net.sent_count, 1);
	return &net.sent[0].packet;
}
