/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What the machine around the processors provides. */
#pragma once

#include <stdint.h>

/* Brings up the console and the BMC. It needs no tree, so errors in the tree can be reported. */
void platform_init_devices(void);

/* Sets each chip's homer field. Call it after the firmware's own memory has been reserved. */
void platform_find_homers(void);

/* These ask the BMC, and return OPAL results. The machine stops a moment later. */
int64_t platform_power_off(void);
int64_t platform_reboot(void);
