// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Starts IMC through Telemark's own glue, as core/boot.c does. */
#include <stdlib.h>

#include "host.h"
#include "imc.h"

bool host_start_imc(void)
{
	static void *state;
	size_t size;

	if (host_learn_machine)
		host_learn_machine();
	size = imc_state_size();
	if (!size)
		return false;
	free(state);
	state = malloc(size);
	imc_start(state);
	return true;
}
