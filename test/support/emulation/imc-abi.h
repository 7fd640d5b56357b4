/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The ABI's numbers, stated again so that a slip in opal-api.h shows. */
#pragma once

enum {
	NEST = 1,
	CORE = 2,
	TRACE = 3
};
enum {
	SUCCESS = 0,
	PARAMETER = -1,
	HARDWARE = -6,
	WRONG_STATE = -14
};
