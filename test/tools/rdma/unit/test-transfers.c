// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Whole transfers: their cost in ACKs, their counters, and bad networks. */
#include "rig.h"

#include <pthread.h>

#define SEEDS	 300
#define REQUESTS 24
#define SHARE	 (REGION / REQUESTS)

TEST(a_bulk_transfer_needs_at_most_one_ack_for_12_packets_each_way)
{
	static const uint32_t spacings[] = { 0, 100, 4000 }, sizes[] = { 65536, REGION };

	for (enum rud_operation op = RUD_WRITE; op <= RUD_READ; op++)
		for_each_item(spacing, spacings)
			for_each_item(size, sizes) {
				start();
				net.spacing = *spacing;
				for (uint32_t at = 0; at < REGION; at += *size)
					post(request_for(op, at, *size));
				network_run(RUD_MS(100));
				assert_true(!memcmp(local, remote, REGION));
				assert_in_range(STATISTICS(SERVER)->acks_sent, 1,
						REGION / 1024 / 12);
				assert_in_range(STATISTICS(CLIENT)->acks_sent, 0,
						REGION / 1024 / 12);
				assert_int_equal(STATISTICS(CLIENT)->resends +
							 STATISTICS(SERVER)->resends,
						 0);
			}
}

/* A counter is whole if its eight bytes are alike. */
static unsigned int torn_counters(const uint8_t *memory, size_t from, size_t to)
{
	unsigned int torn = 0;

	for (size_t at = (from + 7) / 8 * 8; at + 8 <= to; at += 8)
		torn += memcmp(memory + at, memory + at + 1, 7) != 0;
	return torn;
}

TEST(no_counter_is_torn_by_a_resend_or_an_unaligned_offset)
{
	for (uint32_t offset = 0; offset < 16; offset++) {
		struct rud_config config = usual_config();
		struct rud_completion completion;
		uint8_t count = 0;

		config.seed = offset;
		config.window = 4;
		config.payload_size = offset < 8 ? 64 : 1024;
		start_with(config);
		net.loss = net.duplication = 20;
		post(request_for(RUD_READ, offset, 16384));
		while (!rud_cq_poll(CLIENT->cq, &completion)) {
			memset(remote, ++count, 32768);
			network_step(RUD_NEVER);
		}
		assert_int_equal(completion.status, RUD_SUCCESS);
		assert_true(STATISTICS(SERVER)->resends);
		assert_int_equal(torn_counters(local, offset, offset + 16384), 0);
	}
}

TEST(a_region_at_an_odd_address_is_refused_unless_it_fits_in_any_packet)
{
	struct rud_config config = usual_config();

	config.payload_size = RUD_MIN_PAYLOAD;
	start_with(config);
	assert_int_equal(rud_register(SERVER->endpoint, remote + 4, 65, RUD_REMOTE_READ, &stag),
			 -EINVAL);
	assert_int_equal(rud_register(SERVER->endpoint, remote + 4, 64, RUD_REMOTE_READ, &stag), 0);
	for (uint32_t offset = 0; offset < 64; offset++)
		assert_int_equal(outcome_of(request_for(RUD_READ, offset, 64 - offset)),
				 RUD_SUCCESS);
	assert_int_equal(STATISTICS(SERVER)->requests_received, 64);
}

TEST(a_peer_that_cuts_a_message_inside_a_counter_is_refused)
{
	start_playing(CLIENT, usual_config());
	for (int n = 1; n <= 2; n++) {
		struct packet half = write_packet(n, PDS_AR, 1024);

		half.ses.flags = 0;
		half.ses.buffer_offset = 4;
		half.ses.piece_offset = (n - 1) * 1024;
		half.ses.length = 2048;
		tell(SERVER, half);
		assert_int_equal(the_answer()->ses.code, CODE_UNSUPPORTED_OPERATION);
	}
	assert_null(memchr(remote, FILL, 4096));
}

static void *count_up(void *stop)
{
	for (uint8_t count = 0; !__atomic_load_n((int *)stop, __ATOMIC_RELAXED); count++)
		for (int i = 0; i < 16; i++)
			__atomic_store_n((uint64_t *)remote + i, count * 0x0101010101010101ull,
					 __ATOMIC_RELAXED);
	return NULL;
}

TEST(no_counter_is_torn_while_another_thread_counts)
{
	unsigned int torn = 0;
	pthread_t counter;
	int stop = 0;

	memset(remote, 0, 128);
	assert_int_equal(pthread_create(&counter, NULL, count_up, &stop), 0);
	for (int i = 0; i < 200000; i++) {
		rud_copy_from_shared(local + i % 8, remote + i % 8, 120);
		torn += torn_counters(local, i % 8, i % 8 + 120);
	}
	__atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
	pthread_join(counter, NULL);
	assert_int_equal(torn, 0);
}

TEST(every_read_sees_fresh_contents)
{
	start();
	for (int i = 0; i < 3; i++) {
		memset(remote, i, 4096);
		assert_int_equal(outcome_of(request_for(RUD_READ, 0, 4096)), RUD_SUCCESS);
		assert_memory_equal(local, remote, 4096);
	}
}

static void start_at_random(uint64_t seed)
{
	struct rud_config config = usual_config();

	net.random = config.seed = seed;
	network_random(1);
	config.window = 2 + network_random(seed % 2 ? 8 : RUD_MAX_WINDOW - 1);
	config.payload_size = 64 + 8 * network_random(seed % 3 ? 128 : 1017);
	config.ack_trigger = network_random(32769);
	config.ack_minimum = network_random(2049);
	config.first_psn = (seed % 5 ? 0 : 0x80000000) - network_random(300);
	start_with(config);
	net.loss = network_random(4) * 8;
	net.duplication = network_random(3) * 10;
	net.delay = MICROSECONDS(1 << network_random(14));
	net.jitter = network_random(3) * MICROSECONDS(1 << network_random(14));
	net.spacing = network_random(2) * 1000;
}

/* Each has a share of the region to itself. Some have a wrong key. */
static struct rud_request random_request(int index)
{
	struct rud_request request =
		request_for(network_random(2), index * SHARE + network_random(16),
			    network_random(2 << network_random(15)));

	request.stag += !network_random(8);
	request.has_header_data = request.operation == RUD_WRITE && network_random(2);
	request.header_data = request.id;
	return request;
}

#define check(claim)                                            \
	do {                                                    \
		if (!(claim))                                   \
			fail_msg("seed %lu: %s", seed, #claim); \
	} while (0)

static void transfer_at_random(uint64_t seed)
{
	static uint8_t want_local[REGION], want_remote[REGION];
	struct rud_request requests[REQUESTS];
	struct rud_completion completion;
	int to_be_told = 0;

	start_at_random(seed);
	memset(want_local, 0, REGION);
	memcpy(want_remote, remote, REGION);
	for (int i = 0; i < REQUESTS; i++) {
		struct rud_request request = requests[i] = random_request(i);
		uint64_t at = request.offset;

		if (request.stag == stag && request.operation == RUD_READ)
			memcpy(want_local + at, want_remote + at, request.length);
		else if (request.stag == stag)
			memcpy(want_remote + at, want_local + at, request.length);
		to_be_told += request.stag != stag || request.has_header_data;
		post(request);
		network_run(network_random(2) * net.delay);
	}
	for_each_item(request, requests) {
		completion = await(CLIENT);
		check(completion.id == request->id);
		check(completion.status == (request->stag == stag ? RUD_SUCCESS : RUD_BAD_STAG));
	}
	rud_close(CLIENT->endpoint, connection);
	network_run(2 * usual_config().idle_limit);

	for (; rud_cq_poll(SERVER->cq, &completion); to_be_told--)
		check(completion.status || completion.header_data == completion.offset);
	check(!to_be_told);
	check(!memcmp(local, want_local, REGION));
	check(!memcmp(remote, want_remote, REGION));
	check(!STATISTICS(CLIENT)->malformed && !STATISTICS(SERVER)->malformed);
	check(!STATISTICS(CLIENT)->connections && !STATISTICS(SERVER)->connections);
}

TEST(mixed_requests_survive_loss_reordering_duplication_and_wraps)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++)
		transfer_at_random(seed);
}
