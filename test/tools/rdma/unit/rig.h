/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A client connected to a server with one region, and ways to play either. */
#pragma once

#include <errno.h>
#include <string.h>

#include "lib/bits.h"
#include "network.h"
#include "unit.h"

#define REGION	    (1 << 20)
#define QUEUE_DEPTH 512

/* The connection's nth PSN. Every test that sends nine packets wraps. */
#define PSN(n) (0xfffffff8u + (n))

#define CLIENT		 (&net.client)
#define SERVER		 (&net.server)
#define STATISTICS(node) rud_statistics((node)->endpoint)

/* The server's region, which starts as a pattern, and the client's zeros. */
extern uint8_t remote[REGION], local[REGION];
extern uint32_t stag, connection;

struct rud_config usual_config(void);
void start_with(struct rud_config config);
void start(void);
/* start(), one finished WRITE with PSN(0), and an empty history. */
void start_open(void);
uint32_t connect_with(uint8_t tos);
const char *logged(void);
unsigned int occurrences(const char *text, const char *words);

/* It uses local[] at the same offset. */
struct rud_request request_for(enum rud_operation operation, uint64_t offset, uint32_t length);
void post(struct rud_request request);
/* Runs the network until @node has a completion. */
struct rud_completion await(struct node *node);
enum rud_status outcome_of(struct rud_request request);
void assert_no_completion(struct node *node);

/* From the history. PDS_ACK stands for both kinds of ACK. */
unsigned int count_sent(const struct node *by, enum pds_type type);
const struct sent *last_sent(const struct node *by, enum pds_type type);
/* Loses the next packet of that type with that PSN. */
void drop_once(const struct node *by, enum pds_type type, uint32_t psn);

/* Empties the history, and hands @to a packet as if from its peer, on a link that has proved it. */
void tell(struct node *to, struct packet packet);
void tell_with_tos(struct node *to, struct packet packet, uint8_t tos);

/* start_open(), after which the test speaks for the one that is cut off. */
void start_playing(struct node *node, struct rud_config config);
/* From the client: a whole WRITE of @size bytes of FILL, at offset 0. */
#define FILL 0xee
struct packet write_packet(int n, uint8_t flags, uint32_t size);
struct packet control_packet(enum pds_control type, int n);
/* From the server. */
struct packet ack_packet(int n);
struct packet nack_packet(int n, enum pds_nack code);

/* The server's one answer to what it was last told. */
const struct packet *the_answer(void);
#define assert_nacked(code) assert_int_equal(the_answer()->nack, code)
#define assert_acked(n, cumulative)                                    \
	do {                                                           \
		assert_int_not_equal(the_answer()->type, PDS_NACK);    \
		assert_int_equal(the_answer()->psn, PSN(n));           \
		assert_int_equal(the_answer()->cack, PSN(cumulative)); \
	} while (0)
