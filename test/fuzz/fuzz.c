// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Joins a target to libFuzzer. With --seeds=FOLDER it only writes its seeds. */
#include "fuzz.h"

#include <stdio.h>

#include "fake-machine.h"

#define SEEDS_OPTION "--seeds="

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char *seed_folder;

uint64_t take(struct input *input, size_t width)
{
	uint64_t value = 0;

	while (width--) {
		value <<= 8;
		if (input->size) {
			value |= *input->bytes++;
			input->size--;
		}
	}
	return value;
}

uint32_t take_pvr(struct input *input)
{
	/* The last is a POWER9 from before trace mode. */
	static const uint32_t pvrs[] = { FAKE_POWER9,	     FAKE_POWER9_FUSED, FAKE_POWER10,
					 FAKE_POWER10_FUSED, FAKE_POWER11,	FAKE_POWER11_FUSED,
					 0x004e1100 };

	return PICK(input, pvrs);
}

void *exact_copy(const void *bytes, size_t size)
{
	void *copy = malloc(size);

	REQUIRE(copy);
	return size ? memcpy(copy, bytes, size) : copy;
}

static bool read_flash(const struct flash *flash, uint64_t offset, void *to, size_t size,
		       struct reason *why)
{
	(void)why;
	REQUIRE(offset <= flash->size && size <= flash->size - offset);
	memcpy(to, (const char *)flash->context + offset, size);
	return true;
}

struct flash flash_of(const void *bytes, size_t size)
{
	return (struct flash){ .size = size, .read = read_flash, .context = bytes };
}

void require_reason(const struct reason *why)
{
	size_t length = strnlen(why->text, sizeof(why->text));

	REQUIRE(length && length < sizeof(why->text));
	for (size_t i = 0; i < length; i++)
		REQUIRE(why->text[i] >= ' ' && why->text[i] <= '~');
}

void save_seed(const void *head, size_t head_size, const void *body, size_t body_size)
{
	static unsigned int count;
	char *path;
	FILE *file;

	REQUIRE(asprintf(&path, "%s/%02u", seed_folder, count++) > 0);
	file = fopen(path, "w");
	REQUIRE(file);
	REQUIRE(fwrite(head, 1, head_size, file) == head_size);
	REQUIRE(fwrite(body, 1, body_size, file) == body_size);
	REQUIRE(!fclose(file));
	free(path);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	if (*argc == 2 && !strncmp((*argv)[1], SEEDS_OPTION, strlen(SEEDS_OPTION))) {
		seed_folder = (*argv)[1] + strlen(SEEDS_OPTION);
		make_seeds();
		exit(EXIT_SUCCESS);
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	fuzz_one(&(struct input){ bytes, size });
	return 0;
}
