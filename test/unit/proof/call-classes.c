// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The calls that the exploration makes in every state. */
#include "call-classes.h"

#include "checkstop.h"
#include "fake-machine.h"
#include "imc-abi.h"
#include "small-machine.h"

#define PAGE	   0x10000000ul
#define OTHER_PAGE (SMALL_CHIP * FAKE_RAM_STRIDE)
#define WIDE	   (1ul << 32)

static struct call calls[128];
static size_t call_count;

static void add(struct call call)
{
	if (call_count == ARRAY_SIZE(calls))
		checkstop("more than %zu classes of call", ARRAY_SIZE(calls));
	calls[call_count++] = call;
}

static struct call good(enum verb verb, uint64_t type, int core)
{
	/* One INIT serves all threads: the first makes it, the last uses it. */
	return (struct call){ .verb = verb,
			      .type = type,
			      .page = type == CORE ? PAGE : 0,
			      .page_is_valid = type == CORE,
			      .pir = small_machine_pir(core, verb != INIT),
			      .core = core,
			      .nest_status = 1 };
}

static void add_pages(int core)
{
	static const uint64_t bad_pages[] = {
		0,
		PAGE + 0x1000,
		FAKE_RAM_SIZE,
		FAKE_FIRMWARE_BASE,
		FAKE_RAM_SIZE - FAKE_HOMER_SIZE,
		PAGE | 1ul << 63,
	};
	struct call call = good(INIT, CORE, core);

	call.page = OTHER_PAGE;
	add(call);
	call.page_is_valid = false;
	for (size_t i = 0; i < ARRAY_SIZE(bad_pages); i++) {
		call.page = bad_pages[i];
		add(call);
	}
}

static void add_bad_types_and_pirs(enum verb verb)
{
	static const uint64_t types[] = { 0, TRACE + 1, WIDE | CORE };
	const uint64_t pirs[] = { small_machine_pir(1, true) + 1,
				  small_machine_pir(0, false) | WIDE };

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		struct call call = good(verb, CORE, 0);

		call.type = types[i];
		add(call);
	}
	for (uint64_t type = NEST; type <= TRACE; type++) {
		for (size_t i = 0; i < ARRAY_SIZE(pirs); i++) {
			struct call call = good(verb, type, 0);

			call.pir = pirs[i];
			call.core = NO_CORE;
			add(call);
		}
	}
}

static void add_microcode_states(enum verb verb)
{
	static const uint64_t statuses[] = { 0, 2, 3 };
	struct call call = good(verb, NEST, 0);

	for (size_t i = 0; i < ARRAY_SIZE(statuses); i++) {
		call.nest_status = statuses[i];
		add(call);
	}
}

const struct call *call_classes(size_t *count)
{
	call_count = 0;
	for (enum verb verb = INIT; verb <= STOP; verb++) {
		for (int core = 0; core < CORES; core++)
			for (uint64_t type = NEST; type <= TRACE; type++)
				add(good(verb, type, core));
		add_bad_types_and_pirs(verb);
		add_microcode_states(verb);
	}
	for (int core = 0; core < CORES; core++)
		add_pages(core);
	add((struct call){ .verb = STOP_ALL, .core = NO_CORE });
	*count = call_count;
	return calls;
}
