// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Works out the machine's cores from its threads, and lays out their state. */
#include "machine.h"

#include <string.h>

#include "lib/bits.h"

#define PIR_CORE(pir) (((pir) >> 2) & 0x3f)

struct machine timc_state;

static unsigned int halves_of(const struct timc_machine *machine, const struct timc_thread *thread)
{
	return imc_halves_of_core(machine->pvr, thread->core_threads);
}

/* The number of the thread's core, or of the first half if the core is fused. */
static unsigned int core_of(const struct timc_machine *machine, const struct timc_thread *thread)
{
	return ALIGN_DOWN(PIR_CORE(thread->pir), halves_of(machine, thread));
}

static bool has_engine(const struct timc_machine *machine, const struct timc_thread *thread)
{
	return core_of(machine, thread) < timc_generation_find(machine->pvr)->cores;
}

static bool is_first_of_core(const struct timc_machine *machine, const struct timc_thread *thread)
{
	return thread == machine->threads || thread[-1].chip_id != thread->chip_id ||
	       core_of(machine, thread - 1) != core_of(machine, thread);
}

/* The index of the chip in the list, or chip_count if it is not there. */
static size_t find_chip(const struct timc_machine *machine, uint32_t id)
{
	size_t index = 0;

	while (index < machine->chip_count && machine->chips[index].id != id)
		index++;
	return index;
}

static bool is_valid(const struct timc_machine *machine)
{
	const struct timc_chip *chips = machine->chips;
	const struct timc_thread *threads = machine->threads;

	for (size_t i = 0; i < machine->chip_count; i++)
		if (chips[i].id >= TIMC_CHIP_LIMIT || (i && chips[i].id <= chips[i - 1].id))
			return false;
	for (size_t i = 0; i < machine->thread_count; i++)
		if (threads[i].pir >= TIMC_PIR_LIMIT ||
		    (i && threads[i].pir <= threads[i - 1].pir) ||
		    find_chip(machine, threads[i].chip_id) == machine->chip_count)
			return false;
	return machine->thread_count && timc_generation_find(machine->pvr);
}

/* Fills in the counts. The arrays have no place yet. */
static struct machine measure(const struct timc_machine *machine)
{
	struct machine state = {
		.pvr = machine->pvr,
		.generation = timc_generation_find(machine->pvr),
		.chip_count = machine->chip_count,
		.pir_count = machine->threads[machine->thread_count - 1].pir + 1,
	};

	for (size_t i = 0; i < machine->thread_count; i++)
		state.core_count += has_engine(machine, &machine->threads[i]) &&
				    is_first_of_core(machine, &machine->threads[i]);
	state.export_size =
		sizeof(struct imc_state_header) + state.core_count * sizeof(struct imc_core_state);
	return state;
}

size_t timc_state_size(const struct timc_machine *machine)
{
	struct machine state;

	if (!is_valid(machine))
		return 0;
	state = measure(machine);
	return state.export_size + state.core_count * sizeof(struct core) +
	       state.chip_count * sizeof(struct nest_chip) +
	       state.pir_count * sizeof(struct core *);
}

static void set_up_core(struct core *core, const struct timc_machine *machine,
			const struct timc_thread *thread)
{
	const struct imc_generation *generation = timc_state.generation;
	struct imc_core_state *records = (void *)(timc_state.export + 1);
	size_t chip = find_chip(machine, thread->chip_id);
	unsigned int first = core_of(machine, thread);

	core->lock.word = LOCK_FREE;
	core->chip = &timc_state.chips[chip];
	core->chip_handle = machine->chips[chip].handle;
	core->state = &records[core - timc_state.cores];
	core->state->chip = to_be32(thread->chip_id);
	core->state->core = to_be32(first);
	core->state->pir = to_be32(thread->pir);
	core->state->halves = core->halves = halves_of(machine, thread);
	for (unsigned int i = 0; i < core->halves; i++) {
		core->engines[i].htm_mode = imc_register_of(&generation->htm_mode, first + i);
		core->engines[i].event_mask = imc_register_of(&generation->event_mask, first + i);
	}
}

void timc_setup(const struct timc_machine *machine, void *memory)
{
	struct machine *state = &timc_state;
	size_t cores = 0;

	*state = measure(machine);
	state->htm = state->generation->htm;
	state->export = memset(memory, 0, timc_state_size(machine));
	state->cores = (void *)((char *)memory + state->export_size);
	state->chips = (void *)(state->cores + state->core_count);
	state->core_of_pir = (void *)(state->chips + state->chip_count);

	*state->export = (struct imc_state_header){
		.magic = to_be32(IMC_STATE_MAGIC),
		.version = to_be32(IMC_STATE_VERSION),
		.header_size = to_be32(sizeof(struct imc_state_header)),
		.core_size = to_be32(sizeof(struct imc_core_state)),
		.core_count = to_be32(state->core_count),
	};
	for (size_t i = 0; i < machine->chip_count; i++) {
		state->chips[i].id = machine->chips[i].id;
		state->chips[i].homer = machine->chips[i].homer;
	}
	for (size_t i = 0; i < machine->thread_count; i++) {
		const struct timc_thread *thread = &machine->threads[i];

		if (!has_engine(machine, thread))
			continue;
		if (is_first_of_core(machine, thread))
			set_up_core(&state->cores[cores++], machine, thread);
		state->core_of_pir[thread->pir] = &state->cores[cores - 1];
	}
}

void timc_use_ibm_htm_values(void)
{
	timc_state.htm = timc_state.generation->ibm_htm;
	timc_state.has_ibm_htm = true;
}
