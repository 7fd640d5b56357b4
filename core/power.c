// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Power-off and reboot. Both stop the IMC engines, which would write into the next OS's RAM. */
#include "imc.h"
#include "opal.h"
#include "platform.h"

static int64_t opal_cec_power_down(uint64_t request)
{
	if (request)
		return OPAL_PARAMETER;
	imc_stop_all();
	return platform_power_off();
}
OPAL_CALL(OPAL_CEC_POWER_DOWN, opal_cec_power_down);

static int64_t opal_cec_reboot(void)
{
	imc_stop_all();
	return platform_reboot();
}
OPAL_CALL(OPAL_CEC_REBOOT, opal_cec_reboot);

/* We only do full reboots. If we refuse another type, Linux falls back to a normal reboot. */
static int64_t opal_cec_reboot2(uint64_t type)
{
	if (type != OPAL_REBOOT_NORMAL && type != OPAL_REBOOT_FULL_IPL)
		return OPAL_UNSUPPORTED;
	return opal_cec_reboot();
}
OPAL_CALL(OPAL_CEC_REBOOT2, opal_cec_reboot2);

/* The OS calls this to wait for unfinished work. We have none, since every call is synchronous. */
static int64_t opal_sync_host_reboot(void)
{
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_SYNC_HOST_REBOOT, opal_sync_host_reboot);
