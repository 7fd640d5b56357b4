/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Requests to the BMC, the board's management controller. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "lib/reason.h"

#define IPMI_DATA_LIMIT 32

struct ipmi_data {
	size_t size;
	uint8_t bytes[IPMI_DATA_LIMIT];
};

void ipmi_init(uint16_t port);

/* Sends a request with @data, and replaces @data with the data of the reply. */
MUST_CHECK bool ipmi_request(uint8_t netfn, uint8_t command, struct ipmi_data *data,
			     struct reason *why);
