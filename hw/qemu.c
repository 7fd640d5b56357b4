// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The platform: QEMU's powernv9, powernv10 and powernv11 machines. */
#include "platform.h"

#include <string.h>

#include "imc-nest-area.h"
#include "ipmi.h"
#include "layout.h"
#include "log.h"
#include "lpc.h"
#include "memory-map.h"
#include "opal.h"
#include "processor.h"
#include "rtc.h"
#include "uart.h"
#include "xscom.h"

#define LPC_BASE  0x0006030000000000
#define UART_PORT 0x3f8
#define RTC_PORT  0x70
#define IPMI_PORT 0xe4

#define NETFN_CHASSIS	   0x00
#define CHASSIS_CONTROL	   0x02
#define CHASSIS_POWER_OFF  0
#define CHASSIS_HARD_RESET 3 /* QEMU has no power cycle */

void platform_init_devices(void)
{
	lpc_init(LPC_BASE);
	uart_init(UART_PORT);
	rtc_init(RTC_PORT);
	ipmi_init(IPMI_PORT);
}

/*
 * HOMER is the memory in which a chip's on-chip controller (OCC) posts nest counts. QEMU's own
 * HOMER lies outside RAM, where Linux cannot read it. So we do what an earlier boot stage does on a
 * real machine: reserve one in RAM, and tell the OCC where it is.
 */
static uint64_t provide_homer(const struct chip *chip, uint64_t chips)
{
	uint64_t end = HOMERS_END(chips);
	uint64_t homer = memory_claim_between("homer", HOMER_SIZE, end - chips * HOMER_SIZE, end)
				 ?: memory_claim("homer", HOMER_SIZE, chip->id);
	int64_t result;

	if (!homer) {
		log_error("chip %u: no room for a HOMER", chip->id);
		return 0;
	}

	/* RAM survives a reboot, so clear the old status, or the microcode would seem live. */
	memset(real_pointer(homer + IMC_NEST_CONTROL_BLOCK), 0,
	       IMC_NEST_AREA + IMC_NEST_AREA_SIZE - IMC_NEST_CONTROL_BLOCK);
	result = xscom_write(chip, chip->generation->homer_bar, homer);
	if (result != OPAL_SUCCESS)
		log_error("chip %u: cannot set the HOMER BAR: %s", chip->id,
			  xscom_error_name(result));
	return homer;
}

void platform_find_homers(void)
{
	uint64_t chips = 0;

	for_each_chip(chip)
		chips++;
	for_each_chip(chip)
		chip->homer = provide_homer(chip, chips);
}

static int64_t control_chassis(uint8_t action, const char *name)
{
	struct ipmi_data data = { .size = 1, .bytes = { action } };
	struct reason why;

	if (ipmi_request(NETFN_CHASSIS, CHASSIS_CONTROL, &data, &why))
		return OPAL_SUCCESS;
	log_error("cannot %s: %s", name, why.text);
	return OPAL_HARDWARE;
}

int64_t platform_power_off(void)
{
	return control_chassis(CHASSIS_POWER_OFF, "power off");
}

int64_t platform_reboot(void)
{
	return control_chassis(CHASSIS_HARD_RESET, "reboot");
}

/* QEMU has no MMU for the nest. Linux warns unless we say so with exactly this result. */
static int64_t opal_nmmu_set_ptcr(void)
{
	return OPAL_UNSUPPORTED;
}
OPAL_CALL(OPAL_NMMU_SET_PTCR, opal_nmmu_set_ptcr);
