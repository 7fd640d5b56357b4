// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Two directories, as a node might send them one after the other. */
#include <math.h>

#include "external/common/message.h"
#include "external/imc/remote/directory-write.h"
#include "fuzz.h"

const struct program this_program = { "fuzz-directory", EXIT_FAILURE };

static bool parse(const uint8_t *bytes, size_t size, struct snapshot *snapshot)
{
	AUTO_FREE void *copy = exact_copy(bytes, size);

	if (directory_parse(copy, size, snapshot))
		return false;
	REQUIRE(snapshot->count <= DIRECTORY_RECORD_LIMIT);
	REQUIRE(strnlen(snapshot->header.name, sizeof(snapshot->header.name)) <
		sizeof(snapshot->header.name));
	REQUIRE(strnlen(snapshot->header.processor, sizeof(snapshot->header.processor)) <
		sizeof(snapshot->header.processor));
	return true;
}

static void check_sample(const struct sample *sample, bool may_count)
{
	for (size_t i = 0; i < sample->count; i++) {
		const struct place *place = &sample->places[i];

		REQUIRE(!i || place_order(place - 1, place) < 0);
		for (enum metric metric = 0; metric < METRICS; metric++) {
			const struct reading *reading = &place->readings[metric];

			if (!place_has(place, metric) || reading->gap)
				continue;
			REQUIRE(may_count && sample->seconds > 0);
			REQUIRE(reading->amount >= 0 && isfinite(per_second(sample, reading)));
		}
	}
}

void fuzz_one(struct input *input)
{
	size_t half = input->size / 2;
	struct snapshot before = { 0 }, now = { 0 };
	struct sample sample = { 0 };

	if (parse(input->bytes, half, &before)) {
		directory_compare(NULL, &before, &sample);
		check_sample(&sample, false);
		if (parse(input->bytes + half, input->size - half, &now)) {
			directory_compare(&before, &now, &sample);
			check_sample(&sample, before.header.identity == now.header.identity);
		}
	}
	free(before.records);
	free(now.records);
	free(sample.places);
}

void make_seeds(void)
{
	static struct directory before, now;
	struct place places[] = {
		{ .chip = 0, .core = WHOLE_CHIP, .readings = { [MEMORY_READ].amount = 4096 } },
		{ .chip = 0, .core = 2, .readings = { [INSTRUCTIONS].amount = 99 } },
		{ .chip = 8, .core = WHOLE_CHIP, .readings = { [MEMORY_READ].gap = GAP_NO_NEST } },
	};
	struct sample sample = { .places = places, .count = ARRAY_SIZE(places) };
	size_t size = offsetof(struct directory, records[ARRAY_SIZE(places)]);

	directory_start(&before, "node", "POWER10");
	before.header.identity = to_be64(1);
	directory_add(&before, &sample);
	now = before;
	sample.elapsed = 1;
	directory_add(&now, &sample);
	save_seed(&before, size, &now, size);
}
