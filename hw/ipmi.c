// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Sends IPMI requests to the BMC (the board's management controller), one at a time, through the
 * block-transfer interface on the LPC bus.
 */
#include "ipmi.h"

#include "deadline.h"
#include "lock.h"
#include "lpc.h"

enum {
	CONTROL,
	BUFFER
};

#define REWIND_WRITE  0x01
#define REWIND_READ   0x02
#define REQUEST_READY 0x04
#define REPLY_READY   0x08
#define HOST_BUSY     0x40 /* writing this bit toggles it */
#define BMC_BUSY      0x80

#define DEADLINE SECS(1)

/*
 * After boot, every request is a reboot or a power-off, which must go through, so the lock is taken
 * over from a stopped holder. If the holder was only slow, one request may be garbled.
 */
#define LOCK_TIMEOUT (3 * DEADLINE)

/*
 * The length is followed by netfn (the command's group), sequence and command. A reply also has a
 * completion code.
 */
#define REQUEST_HEADER 3
#define REPLY_HEADER   4

struct header {
	uint8_t netfn;
	uint8_t sequence;
	uint8_t command;
	uint8_t code;
};

static uint16_t base;
static uint8_t next_sequence;
static struct lock ipmi_lock = { LOCK_FREE };

void ipmi_init(uint16_t port)
{
	base = port;
}

static bool send(const struct header *header, const struct ipmi_data *data, struct reason *why)
{
	if (!wait_until(!(lpc_in(base + CONTROL) & (BMC_BUSY | REQUEST_READY)), DEADLINE))
		return refuse(why, "the BMC is absent or stays busy");

	/* A reset in the middle of a reply leaves this set. */
	if (lpc_in(base + CONTROL) & HOST_BUSY)
		lpc_out(base + CONTROL, HOST_BUSY);

	/* This also discards any reply that came after its deadline. */
	lpc_out(base + CONTROL, REWIND_WRITE | REPLY_READY);
	lpc_out(base + BUFFER, REQUEST_HEADER + data->size);
	lpc_out(base + BUFFER, header->netfn << 2);
	lpc_out(base + BUFFER, header->sequence);
	lpc_out(base + BUFFER, header->command);
	for (size_t i = 0; i < data->size; i++)
		lpc_out(base + BUFFER, data->bytes[i]);
	lpc_out(base + CONTROL, REQUEST_READY);
	return true;
}

static bool receive(struct header *header, struct ipmi_data *data, struct reason *why)
{
	unsigned int length;

	if (!wait_until(lpc_in(base + CONTROL) & REPLY_READY, DEADLINE))
		return refuse(why, "the BMC does not answer");

	lpc_out(base + CONTROL, HOST_BUSY);
	lpc_out(base + CONTROL, REPLY_READY | REWIND_READ);
	length = lpc_in(base + BUFFER);
	header->netfn = lpc_in(base + BUFFER) >> 2;
	header->sequence = lpc_in(base + BUFFER);
	header->command = lpc_in(base + BUFFER);
	header->code = lpc_in(base + BUFFER);
	for (data->size = 0; REPLY_HEADER + data->size < length && data->size < IPMI_DATA_LIMIT;
	     data->size++)
		data->bytes[data->size] = lpc_in(base + BUFFER);
	lpc_out(base + CONTROL, HOST_BUSY);

	return REPLY_HEADER + data->size == length ||
	       refuse(why, "the BMC's reply is %u bytes long", length);
}

bool ipmi_request(uint8_t netfn, uint8_t command, struct ipmi_data *data, struct reason *why)
{
	struct header request = { .netfn = netfn, .command = command }, reply;
	bool answered;

	lock(&ipmi_lock, LOCK_TIMEOUT);
	request.sequence = next_sequence++;
	answered = send(&request, data, why) && receive(&reply, data, why);
	unlock(&ipmi_lock);

	if (!answered)
		return false;
	if (reply.netfn != netfn + 1 || reply.sequence != request.sequence ||
	    reply.command != command)
		return refuse(why, "the BMC answered another request");
	return !reply.code ||
	       refuse(why, "the BMC refuses command 0x%02x with code 0x%02x", command, reply.code);
}
