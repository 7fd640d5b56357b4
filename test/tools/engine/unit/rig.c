// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The machine on which the engine model's tests run. */
#include "rig.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XSCOM_BASE	0x000603fc00000000ul
#define PVR_SMALL_CORES 0x1000

struct machine machine;
struct thread all_threads[16];
unsigned int thread_count;
uint64_t timebase;
unsigned int timer_waits;
char reports[4096];
enum scom_error scom_answer;

static const struct generation *current;
static uint64_t executed[ARRAY_SIZE(all_threads)][HOST_TALLIES];

static uint32_t power9_address(enum reg reg, unsigned int core)
{
	static const uint32_t in_quad[] = { 0x200, 0x300, 0x600, 0x700 };

	if (reg == EVENT_MASK || reg == TRACE)
		return 0x20010aa8 + (core << 24) + (reg == TRACE);
	return 0x10012000 + (core / 4 << 24) + in_quad[core % 4] + (reg == PDBAR ? 0xb : 0);
}

static uint32_t power10_address(enum reg reg, unsigned int core)
{
	static const uint32_t bases[] = { 0x20010680, 0x2001068b, 0x20020400, 0x20020401 };

	return bases[reg] + (core / 4 << 24) + (0x8000 >> core % 4);
}

const struct generation generations[] = {
	{ 0x004e1202, 24, 512, 1ul << 42, 0x05012b00, 0x7fffffc142020000, power9_address },
	{ 0x00801200, 32, 1, 1ul << 44, 0x01010cda, 0x3fffffc142020000, power10_address },
	/* Power11 */
	{ 0x00821200, 32, 1, 1ul << 44, 0x01010cda, 0x3fffffc142020000, power10_address },
};

uint64_t *port_executed(const struct thread *thread)
{
	return executed[thread->vcpu];
}

uint64_t port_timebase(void)
{
	return timebase;
}

void port_await_timer(void)
{
	timer_waits++;
}

void port_report(const char *format, ...)
{
	size_t used = strlen(reports);
	char line[256];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	snprintf(reports + used, sizeof(reports) - used, "%s\n", line);
}

void check_report(const char *words, const char *file, int line)
{
	if (!strstr(reports, words) || strchr(reports, '\n') != strrchr(reports, '\n'))
		_assert_string_equal(reports, words, file, line);
	reports[0] = '\0';
}

static void build_machine(const struct generation *generation, uint32_t pvr)
{
	free(machine.ram);
	while (thread_count)
		free(all_threads[--thread_count].cache);
	memset(all_threads, 0, sizeof(all_threads));
	memset(executed, 0, sizeof(executed));
	memset(&machine, 0, sizeof(machine));
	reports[0] = '\0';
	timebase = 0;
	current = generation;

	assert_true(machine_init(&machine, pvr));
	machine.ram = calloc(1, RAM_SIZE);
	machine.ram_size = machine.chips[1].ram_end = RAM_SIZE;
	machine.chips[0].ram_end = machine.chips[1].ram_start = RAM_SIZE / 2;
}

void power_on(const struct generation *generation)
{
	build_machine(generation, generation->pvr);
}

void power_on_fused(const struct generation *generation)
{
	build_machine(generation, generation->pvr & ~PVR_SMALL_CORES);
}

struct thread *add_thread(uint32_t pir)
{
	struct thread *thread = &all_threads[thread_count];

	assert_true(thread_count < ARRAY_SIZE(all_threads));
	thread->vcpu = thread_count++;
	machine_reset_thread(&machine, thread, pir);
	return thread;
}

void write_scom(unsigned int chip, uint32_t reg, uint64_t value)
{
	scom_answer =
		scom_store(&machine, XSCOM_BASE + chip * current->chip_stride + reg * 8ul, value);
}

uint64_t read_scom(uint32_t reg)
{
	uint64_t value = 0;

	assert_true(scom_load(&machine, XSCOM_BASE + reg * 8ul, &value, &scom_answer));
	return value;
}

void write_core(unsigned int core, enum reg reg, uint64_t value)
{
	write_scom(0, current->address_of(reg, core), value);
}

void start_core(unsigned int core, uint64_t page)
{
	write_core(core, PDBAR, page);
	write_core(core, HTM_MODE, RUNNING);
}

void execute(struct thread *thread, enum level level, uint64_t instructions)
{
	port_executed(thread)[level] += instructions;
}

void execute_and_post(struct thread *thread, uint64_t instructions)
{
	execute(thread, HOST_USER, instructions);
	thread_sync(thread);
}

uint64_t peek(uint64_t address)
{
	return be64toh(*(uint64_t *)(machine.ram + address));
}

void poke(uint64_t address, uint64_t value)
{
	*(uint64_t *)(machine.ram + address) = htobe64(value);
}

bool is_zero(uint64_t address, uint64_t size)
{
	const uint8_t *bytes = machine.ram + address;

	return !bytes[0] && !memcmp(bytes, bytes + 1, size - 1);
}
