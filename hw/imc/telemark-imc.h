/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/*
 * In-Memory Collection (IMC) for any OPAL firmware: the three IMC calls, the nest microcode, and
 * the event catalog. This header is the whole interface. Its first half is what the component
 * offers, and its second half is what the host firmware must define. doc/port-it.md is the guide.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The machine. */

#define TIMC_CHIP_LIMIT 64 /* chip ids are below this, and may have gaps */
#define TIMC_PIR_LIMIT	(TIMC_CHIP_LIMIT << 8)

struct timc_chip {
	uint32_t id;
	uint64_t homer; /* the real address of its HOMER, or 0 if it has none */
	const void *handle; /* given back to timc_host_scom_read() and timc_host_scom_write() */
};

struct timc_thread {
	uint32_t pir;
	uint32_t chip_id;
	uint32_t core_threads; /* how many threads the OS sees in this thread's core */
};

/* Chips come in rising order of id, and threads in rising order of PIR. */
struct timc_machine {
	uint32_t pvr;
	const struct timc_chip *chips;
	size_t chip_count;
	const struct timc_thread *threads;
	size_t thread_count;
};

/* Boot. One thread calls these once, in this order. */

/* The memory that IMC needs. It is 0 for an unknown processor, or lists that break a rule above. */
size_t timc_state_size(const struct timc_machine *machine);

/*
 * Sets IMC up in @memory, which is 8-byte aligned and stays the firmware's for ever. The OS reads
 * part of it, so the pointer must equal the real address. @machine is not needed afterwards.
 */
void timc_setup(const struct timc_machine *machine, void *memory);

/*
 * Optional. Switches engines with the values of IBM's own set-up code, in place of skiboot's. The
 * two differ from POWER10 on, and no OPAL firmware is known to have run IBM's on hardware.
 */
void timc_use_ibm_htm_values(void);

/* Finds each chip's nest microcode and pauses it. It may sleep for up to TIMC_MICROCODE_WAIT_MS. */
void timc_probe_nest(void);
#define TIMC_MICROCODE_WAIT_MS 200

/*
 * The key of this processor's catalog in the flash, and the key to try if the flash has no such
 * catalog. The second is 0 if no other catalog suits the processor.
 */
uint32_t timc_catalog_key(uint32_t pvr);
uint32_t timc_borrowed_catalog_key(uint32_t pvr);

/* What the host found in its flash. */
struct timc_flash_catalog {
	const void *blob; /* an unpacked device tree, 8-byte aligned, or NULL */
	size_t size; /* may include padding after the tree */
	uint32_t key; /* under which it was found */
	unsigned int corrected_bits; /* by ECC, if the host knows */

	/* The rest applies without a blob. */
	const char *failure; /* why there is none */
	bool is_absent; /* the flash simply has none, which deserves no warning */
};

/* Working memory of TIMC_CATALOG_SIZE bytes, 8-byte aligned. It needs no clearing. */
struct timc_catalog;
#define TIMC_CATALOG_SIZE 0x180000

/*
 * Takes the flash's catalog if it is usable, and otherwise the built-in one. Then it drops the
 * units that this machine cannot feed. The blob and @catalog must last until they are published.
 */
void timc_choose_catalog(struct timc_catalog *catalog, const struct timc_flash_catalog *flash);

/* These write into the node that is open in @tree, which they pass to the host's tree services. */

/* The node imc-counters, for the root. It uses up to TIMC_PHANDLES phandles from @first_phandle. */
void timc_publish_counters(struct timc_catalog *catalog, void *tree, uint32_t first_phandle);
#define TIMC_PHANDLES 1024

/* The node imc, for /ibm,opal. It tells where the catalog came from and why any unit is missing. */
void timc_publish_report(const struct timc_catalog *catalog, void *tree);

/* Properties for /ibm,opal/firmware/exports. */
void timc_publish_exports(void *tree);

/* The calls. Any thread may make them at any time. The numbers are OPAL's. */

enum timc_type {
	TIMC_NEST = 1,
	TIMC_CORE = 2,
	TIMC_TRACE = 3,
};

enum timc_result {
	TIMC_SUCCESS = 0,
	TIMC_PARAMETER = -1,
	TIMC_HARDWARE = -6,
	TIMC_WRONG_STATE = -14,
};

int64_t timc_init(uint64_t type, uint64_t address, uint64_t pir);
int64_t timc_start(uint64_t type, uint64_t pir);
int64_t timc_stop(uint64_t type, uint64_t pir);

/*
 * Stops every engine and forgets its page. Call it when the OS that owns the pages goes away. It
 * returns TIMC_HARDWARE if a write failed, so that an engine may still be running.
 */
int64_t timc_stop_all(void);

/* The services that the host firmware defines. */

/*
 * Access a SCOM register. They return 0, or a negative code that IMC records and logs. They must
 * finish even if a call has stopped in the middle of an access, on this thread or on another.
 * Repeating a write is safe.
 */
#define TIMC_SCOM_OFFLINE (-14) /* the code for "chiplet offline", as in OPAL */
int64_t timc_host_scom_read(const void *chip_handle, uint32_t reg, uint64_t *value);
int64_t timc_host_scom_write(const void *chip_handle, uint32_t reg, uint64_t value);
const char *timc_host_scom_error(int64_t code);

/*
 * Has @value restored to a SCOM register whenever a deep stop state has made it lose its contents,
 * in place of any earlier value. INIT calls this before it writes such a register, perhaps on
 * several threads at once. Returns NULL, also if there are no such states, or else why it failed.
 */
const char *timc_host_scom_keep(const void *chip_handle, uint32_t reg, uint64_t value);

/* Is the whole range RAM that the OS owns? */
bool timc_host_is_os_ram(uint64_t address, uint64_t size);

/* A pointer to a real address inside a HOMER. */
void *timc_host_pointer(uint64_t address);

/* The calling thread's PIR. */
uint32_t timc_host_thread(void);

/* The timebase, which counts TIMC_TICKS_PER_MS and is the same on all threads. */
uint64_t timc_host_timebase(void);
#define TIMC_TICKS_PER_MS ((uint64_t)512000)

/* Gives way to the core's other threads for one round of a busy wait. */
void timc_host_relax(void);

/* Sleeps for about @ticks. Only timc_probe_nest() calls it. */
void timc_host_sleep(uint64_t ticks);

/* Numbered as in syslog. */
enum timc_log_level {
	TIMC_LOG_ERROR = 3,
	TIMC_LOG_WARNING = 4,
	TIMC_LOG_INFO = 6,
};

/*
 * Logs a line of printable ASCII. It has no newline, and is shorter than TIMC_LINE_SIZE. This too
 * must finish if another call has stopped in the middle of it.
 */
void timc_host_log(enum timc_log_level level, const char *line);
#define TIMC_LINE_SIZE 256

/*
 * Write a device tree from front to back. A node's properties come before its children, and names
 * and values must be copied. If the host cannot add something, dealing with that is up to the host.
 */
void timc_host_begin_node(void *tree, const char *name);
void timc_host_end_node(void *tree);
void timc_host_put_property(void *tree, const char *name, const void *value, size_t size);
void timc_host_put_phandle(void *tree, uint32_t phandle);
