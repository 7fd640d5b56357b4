/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The firmware's entry code: it hands every handler eight arguments, however many that takes. */
#pragma once

#include "opal.h"

#define OPAL_ARGUMENTS 8

/* The handlers' types differ from this one, which clang's sanitizer reports from version 17 on. */
__attribute__((no_sanitize("undefined"))) static inline int64_t
fake_opal_entry(uint64_t token, const uint64_t a[OPAL_ARGUMENTS])
{
	typedef int64_t handler(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
				uint64_t, uint64_t);

	return ((handler *)opal_handlers[token])(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}
