// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The program that the shared code believes it is part of. */
#include "external/common/message.h"

const struct program this_program = { "tool", 7 };
