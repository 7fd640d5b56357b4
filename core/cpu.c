// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Each hardware thread is either parked, which means asleep in the firmware, or running the OS. To
 * start one, we claim it, leave it an address, and wake it with a doorbell interrupt.
 */
#include "cpu.h"

#include "deadline.h"
#include "entry.h"
#include "imc.h"
#include "log.h"
#include "memory-map.h"
#include "opal.h"
#include "xive.h"

/* This is long because 2048 virtual CPUs may be taking turns on two real ones. */
#define GATHER_DEADLINE SECS(120)
#define GATHER_NAP	MSECS(1)

#define INSTRUCTION_SIZE 4

/* The byte order that the OS wants for interrupts. Each thread applies it when it starts. */
static atomic_bool little_endian_interrupts;

static struct cpu *this_cpu(void)
{
	return cpu_find(processor_id());
}

uint64_t cpu_make_stacks(uint64_t start)
{
	for_each_cpu(cpu) {
		for (int i = 0; i < CALL_NESTING; i++) {
			struct call_frame *frame;

			start += CALL_STACK_SIZE;
			frame = real_pointer(start - sizeof(*frame));
			*frame = (struct call_frame){ .toc = firmware_toc,
						      .cpu = cpu,
						      .next = cpu->frame };
			cpu->frame = frame;
		}
		cpu->first_frame = cpu->frame;
	}
	return start;
}

static bool has_arrived_after_nap(const struct cpu *cpu)
{
	if (cpu->state == CPU_MISSING)
		processor_sleep(GATHER_NAP);
	return cpu->state != CPU_MISSING;
}

void cpu_gather_threads(void)
{
	/* The waiting threads watch the flag in the image as it was loaded, not in our copy. */
	atomic_uint *released = real_pointer(threads_released - image_start);
	uint64_t timeout = GATHER_DEADLINE;

	this_cpu()->state = CPU_PARKED;
	*released = true;
	for_each_cpu(cpu)
		if (cpu != this_cpu())
			doorbell_ring(cpu->pir);

	for_each_cpu(cpu) {
		if (wait_until(has_arrived_after_nap(cpu), timeout))
			continue;
		log_error("cpu: PIR 0x%x did not report in", cpu->pir);
		timeout = 0;
	}
}

struct cpu *cpu_first(void)
{
	for_each_cpu(cpu)
		if (cpu->state == CPU_PARKED)
			return cpu;
	return this_cpu();
}

static noreturn void sleep_until_started(struct cpu *cpu)
{
	for (;;) {
		doorbell_clear();
		if (cpu->state != CPU_PARKED)
			break;
		processor_sleep(INT32_MAX);
	}
	while (cpu->state != CPU_IN_OS)
		processor_relax();
	doorbell_clear();

	processor_prepare_for_os();
	xive_admit_thread();
	processor_set_interrupt_order(little_endian_interrupts);
	/* Free all the stacks, since the calls that brought us here will never return. */
	cpu->frame = cpu->first_frame;
	enter_os(cpu->start_argument, cpu->start_address);
}

USED_BY_ASSEMBLY void cpu_park(struct cpu *cpu)
{
	cpu->state = CPU_PARKED;
	sleep_until_started(cpu);
}

static bool start(struct cpu *cpu, uint64_t address, uint64_t argument)
{
	int parked = CPU_PARKED;

	if (!atomic_compare_exchange_strong(&cpu->state, &parked, CPU_CLAIMED))
		return false;
	cpu->start_address = address;
	cpu->start_argument = argument;
	/*
	 * Ring before changing the state. Otherwise a thread that is awake could enter the OS
	 * before the doorbell rings, and the OS would get the interrupt.
	 */
	doorbell_ring(cpu->pir);
	cpu->state = CPU_IN_OS;
	return true;
}

void cpu_boot_os(struct cpu *first, uint64_t address, uint64_t argument)
{
	start(first, address, argument);
	sleep_until_started(this_cpu());
}

static int64_t opal_start_cpu(uint64_t pir, uint64_t address)
{
	struct cpu *cpu = cpu_find(pir);

	if (!cpu || address % INSTRUCTION_SIZE || !os_buffer(address, INSTRUCTION_SIZE))
		return OPAL_PARAMETER;
	return start(cpu, address, pir) ? OPAL_SUCCESS : OPAL_WRONG_STATE;
}
OPAL_CALL(OPAL_START_CPU, opal_start_cpu);

static int64_t opal_query_cpu_status(uint64_t pir, uint64_t address)
{
	static const uint8_t statuses[] = {
		[CPU_MISSING] = OPAL_THREAD_UNAVAILABLE,
		[CPU_PARKED] = OPAL_THREAD_INACTIVE,
		[CPU_CLAIMED] = OPAL_THREAD_STARTED,
		[CPU_IN_OS] = OPAL_THREAD_STARTED,
	};
	const struct cpu *cpu = cpu_find(pir);
	uint8_t *status = os_buffer(address, sizeof(*status));

	if (!cpu || !status)
		return OPAL_PARAMETER;
	*status = statuses[cpu->state];
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_QUERY_CPU_STATUS, opal_query_cpu_status);

static int64_t opal_return_cpu(void)
{
	cpu_park(this_cpu());
}
OPAL_CALL(OPAL_RETURN_CPU, opal_return_cpu);

/*
 * Linux calls this first at boot, and last before kexec. Other threads may still be in the OS:
 * after a crash some never come back, and kdump must work anyway.
 */
static int64_t opal_reinit_cpus(uint64_t flags)
{
	const uint64_t orders = OPAL_REINIT_CPUS_HILE_BE | OPAL_REINIT_CPUS_HILE_LE;
	const uint64_t mmus = OPAL_REINIT_CPUS_MMU_HASH | OPAL_REINIT_CPUS_MMU_RADIX;

	if (flags & ~(orders | mmus))
		return OPAL_UNSUPPORTED;
	if ((flags & orders) == orders)
		return OPAL_PARAMETER;

	if (flags & orders) {
		little_endian_interrupts = flags & OPAL_REINIT_CPUS_HILE_LE;
		processor_set_interrupt_order(little_endian_interrupts);
	}
	return imc_stop_all();
}
OPAL_CALL(OPAL_REINIT_CPUS, opal_reinit_cpus);
