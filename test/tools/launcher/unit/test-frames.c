// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The relay's frames: what the guest gets, and whom it may answer. */
#include "rig.h"
#include "wire/frames.h"

#define LENGTH	 100
#define SIZE	 (offsetof(struct frame, data) + LENGTH)
#define UET_PORT 4793

static struct neighbours *neighbours;

static void forget_callers(void)
{
	g_free(neighbours);
	neighbours = g_new0(struct neighbours, 1);
}

static struct frame *call(uint32_t address, uint16_t port, uint16_t guest_port)
{
	struct caller caller = { .address = { .sin_addr = { htonl(address) },
					      .sin_port = htons(port) },
				 .forward = guest_port,
				 .guest_port = guest_port };
	struct frame *frame = g_new0(struct frame, 1);

	assert_int_equal(frame_wrap(neighbours, &caller, frame, LENGTH), SIZE);
	return frame;
}

static struct frame *answer_to(const struct frame *question)
{
	struct frame *answer = g_memdup2(question, sizeof(*question));

	answer->ip.daddr = question->ip.saddr;
	answer->udp.dest = question->udp.source;
	return answer;
}

static gboolean is_carried(const struct frame *frame, size_t size)
{
	struct caller to;

	return frame_unwrap(neighbours, frame, size, &to) >= 0;
}

TEST(any_caller_gets_a_valid_frame_in_and_its_answer_out)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	forget_callers();
	for (int i = 0; i < 3 * MAX_NEIGHBOURS; i++) {
		uint32_t address = g_rand_int(random), sum = 0;
		uint16_t port = g_rand_int(random);
		g_autofree struct frame *question = call(address, port, 53);
		g_autofree struct frame *answer = answer_to(question);
		const guint8 *ip = (guint8 *)question + offsetof(struct frame, ip);
		struct caller to;

		for (size_t at = 0; at < sizeof(question->ip); at += 2)
			sum += ip[at] << 8 | ip[at + 1];
		assert_int_equal(sum % UINT16_MAX, 0);
		assert_int_equal(ntohs(question->ip.tot_len), SIZE - ETH_HLEN);
		assert_int_equal(ntohs(question->udp.dest), 53);
		assert_int_equal(frame_unwrap(neighbours, answer, SIZE, &to), LENGTH);
		assert_int_equal(ntohl(to.address.sin_addr.s_addr), address);
		assert_int_equal(ntohs(to.address.sin_port), port);
	}
}

TEST(an_address_is_one_neighbour_for_each_forwarded_port)
{
	uint32_t first;

	forget_callers();
	first = call(1, 1000, 53)->ip.saddr;
	assert_int_equal(call(1, 1001, 53)->ip.saddr, first);
	assert_int_not_equal(call(2, 1000, 53)->ip.saddr, first);
	assert_int_not_equal(call(1, 1000, 54)->ip.saddr, first);
}

TEST(the_guest_reaches_only_a_port_that_called_it_or_that_of_uet)
{
	struct frame *plain, *uet;

	forget_callers();
	plain = answer_to(call(1, 1000, 53));
	uet = answer_to(call(1, 1000, UET_PORT));
	plain->udp.dest = uet->udp.dest = htons(UET_PORT);
	assert_false(is_carried(plain, SIZE));
	assert_true(is_carried(uet, SIZE));
	uet->udp.dest = htons(1001);
	assert_false(is_carried(uet, SIZE));
	uet->ip.daddr = htonl(INADDR_LOOPBACK);
	assert_false(is_carried(uet, SIZE));
}

TEST(a_neighbour_that_was_replaced_hands_on_none_of_its_ports)
{
	struct frame *answer;

	forget_callers();
	answer = answer_to(call(0, 1000, 53));
	for (uint32_t address = 1; address < MAX_NEIGHBOURS; address++)
		g_free(call(address, 2000, 53));
	assert_true(is_carried(answer, SIZE));
	call(MAX_NEIGHBOURS, 2000, 53);
	assert_false(is_carried(answer, SIZE));
}

TEST(only_a_whole_udp_datagram_is_carried)
{
	struct frame *question, *spoiled[5];

	forget_callers();
	question = call(1, 1000, 53);
	for (size_t size = 0; size < SIZE; size++)
		assert_false(is_carried(answer_to(question), size));
	for_each_item(frame, spoiled)
		*frame = answer_to(question);
	spoiled[0]->ethernet.ether_type = htons(ETHERTYPE_ARP);
	spoiled[1]->ip.protocol = IPPROTO_TCP;
	spoiled[2]->ip.frag_off = htons(IP_MF);
	spoiled[3]->ip.ihl++;
	spoiled[4]->udp.len = htons(sizeof(struct udphdr) - 1);
	for_each_item(frame, spoiled)
		assert_false(is_carried(*frame, SIZE));
}
