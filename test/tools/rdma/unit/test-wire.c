// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Header vectors, and what is not a packet. */
#include "rig.h"

#include <stdlib.h>

#define PDS(kind, header, bits, from, to) \
	.type = (kind), .next = (header), .flags = (bits), .source = (from), .destination = (to)

/* Payloads are left off. */
static const struct vector {
	const char *hex;
	size_t payload;
	struct packet packet;
} vectors[] = {
	{ "118cffff 12345678 00010000 010b0007 00000001 00020003 00000000 00000100 "
	  "00000009 00000000 000004a7 00000000 00000000 00000004",
	  4,
	  { PDS(PDS_REQUEST, NEXT_REQUEST, PDS_SYN | PDS_AR, 1, 0), .psn = 0x12345678,
	    .clear = 0x12345677,
	    .ses = { .opcode = SES_WRITE,
		     .flags = SES_RELATIVE | SES_SOM | SES_EOM,
		     .message = 7,
		     .job = 1,
		     .pid = 2,
		     .resource = 3,
		     .buffer_offset = 0x100,
		     .initiator = 9,
		     .key = 0x4a7,
		     .piece_length = 4,
		     .length = 4 } } },
	{ "3a000000 12345678 00020001 00010007 00000001 00000004",
	  0,
	  { PDS(PDS_ACK, NEXT_RESPONSE, 0, 2, 1), .psn = 0x12345678, .cack = 0x12345678,
	    .ses = { .code = CODE_OK, .message = 7, .job = 1, .length = 4 } } },
	{ "3a020001 12345677 00020001 011c0007 00000001 00000000",
	  0,
	  { PDS(PDS_ACK, NEXT_RESPONSE, ACK_WANTS_CLEAR, 2, 1), .psn = 0x12345678,
	    .cack = 0x12345677,
	    .ses = { .opcode = SES_RESPONSE, .code = CODE_MEMORY_KEY, .message = 7, .job = 1 } } },
	{ "40200003 12345678 00020001 00010001 00000000 00000006 00000000 00000000",
	  0,
	  { PDS(PDS_ACK_CC, NEXT_NONE, ACK_MARKED, 2, 1), .psn = 0x1234567b, .cack = 0x12345678,
	    .sack_base = 0x12345679, .sack = 6 } },
	{ "50100e00 12345678 00000001 00000000",
	  0,
	  { PDS(PDS_NACK, NEXT_NONE, PDS_RETX, 0, 1), .psn = 0x12345678,
	    .nack = NACK_UNKNOWN_ID } },
	{ "1280ffff 12345678 00020001 02010007 00000001 00070400 00004000 00002000",
	  1024,
	  { PDS(PDS_REQUEST, NEXT_RESPONSE_DATA, 0, 2, 1), .psn = 0x12345678, .clear = 0x12345677,
	    .ses = { .opcode = SES_RESPONSE_DATA,
		     .code = CODE_OK,
		     .message = 7,
		     .job = 1,
		     .read_message = 7,
		     .piece_length = 1024,
		     .length = 0x4000,
		     .piece_offset = 0x2000 } } },
	{ "5a080000 12345679 00010002 00000000",
	  0,
	  { PDS(PDS_CONTROL, CONTROL_CLOSE, PDS_AR, 1, 2), .psn = 0x12345679 } },
};

static uint8_t bytes[RUD_MAX_DATAGRAM + 1];

/* Into bytes[]. Returns the size with the payload. */
static size_t load(const struct vector *vector)
{
	size_t size = 0;

	memset(bytes, 0, sizeof(bytes));
	for (const char *at = vector->hex; *at; at += 2) {
		at += *at == ' ';
		bytes[size++] = strtoul((char[]){ at[0], at[1], 0 }, NULL, 16);
	}
	return size + vector->payload;
}

TEST(each_vector_is_encoded)
{
	for_each_item(vector, vectors) {
		uint8_t encoded[RUD_MAX_DATAGRAM];
		size_t size = load(vector);

		assert_int_equal(network_encode(&vector->packet, 0, encoded), size);
		assert_memory_equal(encoded, bytes, size);
	}
}

#define assert_same(field) assert_int_equal(packet.field, vector->packet.field)

TEST(each_vector_is_decoded)
{
	for_each_item(vector, vectors) {
		size_t size = load(vector);
		struct packet packet;

		assert_true(wire_decode(&packet, bytes, size));
		assert_ptr_equal(packet.payload, bytes + size - vector->payload);
		assert_same(type);
		assert_same(next);
		assert_same(flags);
		assert_same(psn);
		assert_same(source);
		assert_same(destination);
		assert_same(clear);
		assert_same(cack);
		assert_same(sack_base);
		assert_same(sack);
		assert_same(nack);
		assert_same(ses.opcode);
		assert_same(ses.flags);
		assert_same(ses.code);
		assert_same(ses.message);
		assert_same(ses.read_message);
		assert_same(ses.pid);
		assert_same(ses.resource);
		assert_same(ses.job);
		assert_same(ses.initiator);
		assert_same(ses.buffer_offset);
		assert_same(ses.key);
		assert_same(ses.piece_length);
		assert_same(ses.piece_offset);
		assert_same(ses.length);
	}
}

static void assert_counted_and_dropped(size_t size)
{
	uint64_t before = STATISTICS(SERVER)->malformed;

	network_inject(SERVER, &(struct rud_route){ .address = CLIENT->address }, bytes, size);
	assert_int_equal(STATISTICS(SERVER)->malformed, before + 1);
	assert_int_equal(STATISTICS(SERVER)->connections, 0);
	assert_int_equal(net.sent_count, 0);
}

TEST(a_packet_of_the_wrong_size_is_counted_and_dropped)
{
	start();
	for_each_item(vector, vectors) {
		size_t size = load(vector);

		for (size_t cut = 0; cut < size - vector->payload; cut++)
			assert_counted_and_dropped(cut);
		assert_counted_and_dropped(size + 1);
		assert_counted_and_dropped(RUD_MAX_DATAGRAM + 1);
	}
}

TEST(a_packet_with_an_impossible_field_is_counted_and_dropped)
{
	static const struct {
		uint8_t at, value;
	} changes[] = {
		{ 0, 0x19 }, /* an ordered request */
		{ 0, 0x10 }, /* a short SES header */
		{ 9, 0 }, /* the reserved id */
		{ 13, 0x4b }, /* SES version 1 */
		{ 55, 3 }, /* a piece longer than its message */
	};

	start();
	for_each_item(change, changes) {
		size_t size = load(vectors);

		bytes[change->at] = change->value;
		assert_counted_and_dropped(size);
	}
}
