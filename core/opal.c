// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The table through which entry.S dispatches OPAL calls. */
#include "opal.h"

#include <stddef.h>

#include "lib/compiler.h"

/* The linker gathers every OPAL_CALL() between these two symbols. */
extern const struct opal_call __start_opal_calls[], __stop_opal_calls[];

USED_BY_ASSEMBLY opal_handler opal_handlers[OPAL_TOKEN_LIMIT];

static int64_t unknown_token(void)
{
	return OPAL_PARAMETER;
}

void opal_init(void)
{
	for (size_t token = 0; token < OPAL_TOKEN_LIMIT; token++)
		opal_handlers[token] = (opal_handler)unknown_token;
	for (const struct opal_call *call = __start_opal_calls; call < __stop_opal_calls; call++)
		if (!call->exists || *call->exists)
			opal_handlers[call->token] = call->handler;
}

/* Returns 1 or 0. It never returns an error, because Linux would take that for "present". */
static int64_t opal_check_token(uint64_t token)
{
	return token < OPAL_TOKEN_LIMIT && opal_handlers[token] != (opal_handler)unknown_token;
}
OPAL_CALL(OPAL_CHECK_TOKEN, opal_check_token);
