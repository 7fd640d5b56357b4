// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Grafting a catalog. Input: the machine and its microcode, then the blob. */
#include "fake-machine.h"
#include "host.h"
#include "published.h"
#include "tree-mutator.h"

static void build_machine(struct input settings)
{
	struct fake_machine machine = { .pvr = take_pvr(&settings), .cores = 1 };

	machine.chips = take(&settings, 1) & 0x6;
	machine.chips_without_homer = take(&settings, 1);
	fake_machine_build(&machine);
	for_each_fake_chip(chip) {
		if (!chip->homer)
			continue;
		fake_nest_set(chip->id, FAKE_NEST_STATUS, (int8_t)take(&settings, 1));
		fake_nest_set(chip->id, FAKE_NEST_VECTOR, take(&settings, 8));
	}
	REQUIRE(host_start_imc());
}

/* Nest units need a microcode that was running or paused. */
static void require_live_chips(const struct timc_catalog *catalog)
{
	bool any_live = false;

	for_each_fake_chip(chip)
		any_live |= chip->homer && fake_nest_get(chip->id, FAKE_NEST_STATUS) - 1 < 2;
	for (unsigned int i = 0; i < catalog->unit_count; i++) {
		const struct imc_unit *unit = &catalog->units[i];

		if (unit->verdict == IMC_KEPT)
			REQUIRE(any_live || unit->type != IMC_UNIT_NEST);
		else
			require_reason(&unit->why);
		REQUIRE(!any_live || unit->verdict != IMC_DROPPED_NO_MICROCODE);
	}
}

void fuzz_one(struct input *input)
{
	static struct timc_catalog catalog;
	struct input settings = take_settings(input);
	void *blob = exact_copy(input->bytes, input->size);
	struct reason why = { "" };

	if (timc_catalog_parse(&catalog, blob, input->size, &why)) {
		build_machine(settings);
		timc_catalog_prune(&catalog);
		require_live_chips(&catalog);
		catalog.origin.from_flash = true;
		require_safe_graft(&catalog);
	} else {
		require_reason(&why);
	}
	REQUIRE(!memcmp(blob, input->bytes, input->size));
	free(blob);
}

/* Prefix and name together make an ending that perf reserves. */
static void save_split_ending(const void *sample)
{
	uint8_t settings[SETTINGS_SIZE] = { 0 };
	uint64_t blob[KIB];

	REQUIRE(!fdt_open_into(sample, blob, sizeof(blob)));
	REQUIRE(!fdt_setprop_string(blob, fdt_path_offset(blob, "/core"), "events-prefix", "a.sc"));
	REQUIRE(!fdt_setprop_string(blob, fdt_path_offset(blob, "/events/event"), "event-name",
				    "ale"));
	REQUIRE(!fdt_pack(blob));
	save_seed(settings, sizeof(settings), blob, fdt_totalsize(blob));
}

void make_seeds(void)
{
	const void *blob = sample_catalog();

	for (uint8_t processor = 0; processor < 7; processor += 2) {
		uint8_t settings[SETTINGS_SIZE] = { processor, 0x2, 0, 1 };

		memset(settings + 4, 0xff, 8);
		save_seed(settings, sizeof(settings), blob, fdt_totalsize(blob));
	}
	save_split_ending(blob);
}
