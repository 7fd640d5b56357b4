/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* A mutator for inputs that are a few settings, then a device tree. */
#pragma once

#include "fuzz.h"

/* A multiple of 8, which keeps the tree aligned. */
#define SETTINGS_SIZE 32

/* Splits off the settings, which leaves the tree in @input. */
static inline struct input take_settings(struct input *input)
{
	struct input settings = { input->bytes, MINIMUM(input->size, SETTINGS_SIZE) };

	input->bytes += settings.size;
	input->size -= settings.size;
	return settings;
}
