/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Access to a chip's SCOM (configuration) registers. The functions return OPAL results. */
#pragma once

#include "lib/compiler.h"
#include "topology.h"

/* Register numbers are below this, since their window in memory is 16 GiB long. */
#define XSCOM_REGISTER_LIMIT 0x80000000ul

/*
 * A failed read leaves @value alone, and the caller logs failures. If a machine check or a very
 * slow thread disturbs an access, it is made again, so the register must allow that.
 */
MUST_CHECK int64_t xscom_read(const struct chip *chip, uint32_t reg, uint64_t *value);
MUST_CHECK int64_t xscom_write(const struct chip *chip, uint64_t reg, uint64_t value);

const char *xscom_error_name(int64_t result);

int64_t opal_xscom_read(uint64_t chip_id, uint64_t reg, uint64_t address);
int64_t opal_xscom_write(uint64_t chip_id, uint64_t reg, uint64_t value);
