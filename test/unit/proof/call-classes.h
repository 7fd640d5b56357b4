/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Every IMC call, with an argument of each class. */
#pragma once

#include "imc-spec.h"

/* For the small machine last built. */
const struct call *call_classes(size_t *count);
