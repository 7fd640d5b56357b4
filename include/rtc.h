/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The real-time clock. The OS uses it through OPAL calls. */
#pragma once

#include <stdint.h>

void rtc_init(uint16_t port);
