/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * The launcher on a made-up host. A test runs in a temporary folder, the cache holds stand-ins, and
 * a failure comes back to the test. Flags are written as for a shell.
 */
#pragma once

#include "options/options.h"
#include "run/console.h"
#include "unit.h"

/* These write a file that may be run, in the temporary folder. The text must be a literal. */
void put_file(const char *name, const void *bytes, size_t size);
#define put_text(name, text) put_file(name, text, sizeof(text) - 1)

/* Fails the test if the flags are refused. */
struct options options_for(const char *flags);

/* These three return QEMU's command, the notices, and the script that sets up the guest's devices. */
const char *command_for(const char *flags);
const char *notices_for(const char *flags);
const char *plan_for(const char *flags);

/* Returns the file that holds the guest's initramfs. */
const char *initramfs_for(const char *flags);

/* Returns the launcher's complaint, or "(accepted)". */
const char *refusal_of(const char *flags);

#define assert_has(text, part)	 rig_check(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) rig_check(text, part, false, __FILE__, __LINE__)
void rig_check(const char *text, const char *part, bool is_wanted, const char *file, int line);

/* Appends @text as the guest's session sends it on a channel. */
void wire_put(GString *bytes, unsigned int channel, const char *text, size_t size);

/* Gives lines to the console. One that starts with @ is the session's. */
#define console_hear(console, ...) console_hear_all(console, (const char *[]){ __VA_ARGS__, NULL })
void console_hear_all(struct console *console, const char *const *lines);
