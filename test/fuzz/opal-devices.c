// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Just enough of each device to tell whether a call touched it. */
#include "opal-devices.h"

#include "fuzz.h"
#include "lpc.h"
#include "opal-api.h"
#include "platform.h"
#include "uart.h"

struct devices devices;

size_t uart_write(const char *bytes, size_t size, uint64_t timeout)
{
	(void)timeout;
	size = MINIMUM(size, devices.uart_ready);
	free(exact_copy(bytes, size));
	devices.changes += size;
	return size;
}

size_t uart_read(char *bytes, size_t size)
{
	size = MINIMUM(size, devices.uart_ready);
	memset(bytes, 'x', size);
	devices.changes += size;
	return size;
}

bool uart_has_input(void)
{
	return devices.uart_ready;
}

/* The clock's index is at the even port, and its data at the odd one. */
uint8_t lpc_in(uint16_t port)
{
	REQUIRE(port % 2);
	return devices.clock[devices.clock_index];
}

void lpc_out(uint16_t port, uint8_t value)
{
	if (port % 2) {
		devices.clock[devices.clock_index] = value;
		devices.changes++;
	} else {
		devices.clock_index = value;
	}
}

int64_t platform_power_off(void)
{
	devices.changes++;
	return OPAL_SUCCESS;
}

int64_t platform_reboot(void)
{
	return platform_power_off();
}
