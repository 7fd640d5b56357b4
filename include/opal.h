/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Declaring an OPAL call, beside its handler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "layout.h"
#include "opal-api.h"

/* One console call moves at most this many bytes, because it runs with interrupts off. */
#define CONSOLE_TRANSFER_LIMIT 4096ul

/* A handler takes up to eight uint64_t and returns an int64_t result. */
typedef void (*opal_handler)(void);

struct opal_call {
	uint64_t token;
	opal_handler handler;
	const bool *exists; /* NULL if the call exists on every machine */
};

/* Registers a handler. The symbol is named after the token, so a second handler fails to link. */
#define OPAL_CALL(token, handler) OPAL_CALL_NUMBERED(token, handler, NULL)

/* The same for a call that exists only if the variable @flag is true when opal_init() runs. */
#define OPAL_CALL_IF(flag, token, handler) OPAL_CALL_NUMBERED(token, handler, &(flag))

#define OPAL_CALL_NUMBERED(number, function, exists)                           \
	_Static_assert((number) < OPAL_TOKEN_LIMIT, "the table is too short"); \
	const struct opal_call opal_call_##number                              \
		__attribute__((used, section("opal_calls"),                    \
			       aligned(8))) = { number, (opal_handler)(function), exists }

/* Indexed by token. The entry code calls through it. */
extern opal_handler opal_handlers[OPAL_TOKEN_LIMIT];

void opal_init(void);
