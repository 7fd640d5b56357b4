// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Stands for "imc serve" on a machine whose counts rise at known rates:
 * made-up-node ADDRESS NAME CHIPS CORES [--no-key]. A chip reads 1 GB and writes 0.5 GB a second. A
 * core runs 3 G instructions a second, two thirds of them in user space.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "external/common/message.h"
#include "external/common/pacing.h"
#include "external/imc/remote/directory-write.h"
#include "external/rdma/support/network.h"
#include "external/rdma/support/peer.h"

const struct program this_program = { "made-up-node", EXIT_FAILURE };

static const double rates[METRICS] = {
	[MEMORY_READ] = 1e9,	   [MEMORY_WRITTEN] = 5e8,	[INSTRUCTIONS] = 3e9,
	[USER_INSTRUCTIONS] = 2e9, [KERNEL_INSTRUCTIONS] = 1e9,
};
static struct directory directory;
static struct sample sample;
static double start;

static bool read_directory(struct rud_backing *backing, uint64_t offset, void *to, size_t size)
{
	double seconds = seconds_now() - start - sample.elapsed;

	(void)backing;
	if (!offset) {
		for (size_t i = 0; i < sample.count; i++)
			for (enum metric metric = 0; metric < METRICS; metric++)
				sample.places[i].readings[metric].amount = rates[metric] * seconds;
		sample.elapsed += seconds;
		directory_add(&directory, &sample);
	}
	memcpy(to, (char *)&directory + offset, size);
	return true;
}

int main(int argc, char **argv)
{
	static struct rud_backing backing = { .read = read_directory };
	struct rud_config config = rud_config_default();
	struct network network = { .has_bind = true };
	struct rud_udp *udp;
	uint32_t stag;

	network.is_plain = argc == 6 && !strcmp(argv[5], "--no-key");
	if (argc != 5 + network.is_plain || !parse_address(argv[1], &network.bind))
		fail("usage: made-up-node ADDRESS NAME CHIPS CORES [--no-key]");
	for (int chip = 0; chip < atoi(argv[3]); chip++)
		for (int core = WHOLE_CHIP; core < atoi(argv[4]); core++)
			*append(sample.places, sample.count) =
				(struct place){ .chip = chip, .core = core };
	directory_start(&directory, argv[2], "POWER9");
	start = seconds_now();
	udp = network_open_server(&network, &config);
	if (rud_register_backing(rud_udp_endpoint(udp), &backing, DIRECTORY_SIZE, RUD_REMOTE_READ,
				 &stag))
		fail("cannot serve at %s", argv[1]);
	rud_listen(rud_udp_endpoint(udp), 0, NULL);
	print_line("ready");
	flush_output();
	for (int error = 0; !error || error == -EINTR;)
		error = rud_udp_run(udp, -1);
	fail("cannot wait for packets");
}
