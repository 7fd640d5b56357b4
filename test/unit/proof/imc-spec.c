// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * The IMC calls as doc/imc-calls.md promises them. This shares no code or number with
 * hw/, and leaves the order of writes free wherever the hardware does.
 */
#include "imc-spec.h"

#include <string.h>

#include "fake-engine.h"
#include "imc-abi.h"

#define REQUIRE(condition, rule)     \
	do {                         \
		if (!(condition))    \
			return rule; \
	} while (0)

#define for_each_access(access, step)                               \
	for (const struct engine_access *access = (step)->accesses; \
	     access < (step)->accesses + (step)->access_count; access++)

/* The modes of doc/reference/layouts.md. */
enum {
	STOPPED,
	COUNTING,
	TRACING,
	UNKNOWN
};

static bool is_unchanged(const struct step *step, int core)
{
	for_each_access(access, step)
		if (access->core == core)
			return false;
	return !memcmp(&step->before[core], &step->after[core], sizeof(struct core_view));
}

static bool all_halves_hold(const struct step *step, int core, enum engine_register reg,
			    uint64_t value)
{
	return step->after[core].half[0][reg] == value &&
	       step->after[core].half[step->halves - 1][reg] == value;
}

static bool runs(const struct core_view *core)
{
	return core->half[0][HTM_MODE] == ENGINE_RUNNING ||
	       core->half[1][HTM_MODE] == ENGINE_RUNNING;
}

/* An engine that is offline has stopped already. */
static bool is_failure(const struct engine_access *write)
{
	return write->failed &&
	       !(write->offline && write->reg == HTM_MODE && write->value != ENGINE_RUNNING);
}

static bool any_write_failed(const struct step *step, int core)
{
	for_each_access(access, step)
		if (access->is_write && access->core == core && is_failure(access))
			return true;
	return false;
}

/* A bit for each register of @core that the call wrote, or tried to. */
static unsigned int written(const struct step *step, int core)
{
	unsigned int registers = 0;

	for_each_access(access, step)
		if (access->is_write && access->core == core)
			registers |= 1u << access->reg;
	return registers;
}

static const struct engine_access *last_mode_write(const struct step *step, int core,
						   unsigned int half)
{
	const struct engine_access *last = NULL;

	for_each_access(access, step)
		if (access->is_write && access->core == core && access->half == half &&
		    access->reg == HTM_MODE)
			last = access;
	return last;
}

static int64_t due_refusal(const struct step *step)
{
	const struct call *call = step->call;
	const struct core_view *core;

	if (call->verb == STOP_ALL)
		return SUCCESS;
	if (call->type < NEST || call->type > TRACE || call->core == NO_CORE)
		return PARAMETER;
	if (call->verb == INIT && call->type == CORE && !call->page_is_valid)
		return PARAMETER;
	if (call->verb != START)
		return SUCCESS;
	if (call->type == NEST)
		return call->nest_status <= 2 ? SUCCESS : HARDWARE; /* it was live at boot */
	core = &step->before[call->core];
	if (!core->page || (call->type == TRACE && !core->trace_ready))
		return WRONG_STATE;
	return SUCCESS;
}

/* Follows the writes one by one: a moment on a wrong page is enough to harm. */
static const char *judge_memory_safety(const struct step *step)
{
	struct core_view now[CORES];

	memcpy(now, step->before, sizeof(now));
	for_each_access(write, step) {
		struct core_view *core = &now[write->core];
		uint64_t *engine = core->half[write->half];

		if (write->offline)
			core->half[0][HTM_MODE] = core->half[1][HTM_MODE] = 0;
		if (!write->is_write)
			continue;
		REQUIRE(write->reg < REGISTERS, "only an engine's four settings are written");
		if (write->reg == PDBAR) {
			REQUIRE(engine[HTM_MODE] != ENGINE_RUNNING,
				"PDBAR never moves under a running engine");
			REQUIRE(step->call->page_is_valid && write->value == step->call->page,
				"PDBAR takes only the caller's valid page");
		}
		if (write->reg == HTM_MODE && write->value && write->value != ENGINE_STOPPED)
			REQUIRE(write->value == ENGINE_RUNNING && step->call->verb == START &&
					core->page && engine[PDBAR] == core->page &&
					engine[EVENT_MASK] == ENGINE_EVENT_MASK,
				"an engine never runs without a valid page");
		if (write->landed)
			engine[write->reg] = write->value;
	}
	for (int core = 0; core < CORES; core++)
		REQUIRE(!runs(&step->after[core]) || step->after[core].mode != STOPPED,
			"a running engine never counts as stopped");
	return NULL;
}

static const char *judge_stopping(const struct step *step, int core)
{
	bool confirmed = true;

	for (unsigned int half = 0; half < step->halves; half++) {
		const struct engine_access *last = last_mode_write(step, core, half);

		REQUIRE(last && last->value == ENGINE_STOPPED, "every half is told to stop");
		confirmed &= !is_failure(last);
	}
	REQUIRE(!confirmed || !runs(&step->after[core]), "STOP on working hardware always stops");
	REQUIRE(step->after[core].mode == (confirmed ? STOPPED : UNKNOWN),
		"a core counts as stopped just if every half confirmed it");
	return NULL;
}

static const char *judge_core_init(const struct step *step, int core, bool failed)
{
	const struct core_view *after = &step->after[core];

	REQUIRE(after->trace_ready == step->before[core].trace_ready &&
			!(written(step, core) & 1u << TRACE_SETTING),
		"core INIT leaves trace alone");
	REQUIRE(after->page == (failed ? 0 : step->call->page),
		"a core has a page just if its last INIT succeeded");
	REQUIRE(failed || (all_halves_hold(step, core, PDBAR, after->page) &&
			   all_halves_hold(step, core, EVENT_MASK, ENGINE_EVENT_MASK)),
		"core INIT programs every half");
	return judge_stopping(step, core);
}

static const char *judge_trace_init(const struct step *step, int core, bool failed)
{
	const struct core_view *before = &step->before[core];
	const struct core_view *after = &step->after[core];
	unsigned int others = written(step, core) & ~(1u << TRACE_SETTING);

	REQUIRE(after->page == before->page && !(others & ~(1u << HTM_MODE)),
		"trace INIT leaves the page and the event mask alone");
	REQUIRE(after->trace_ready == !failed, "trace is ready just if its last INIT succeeded");
	REQUIRE(failed || all_halves_hold(step, core, TRACE_SETTING, fake_engine_trace_setting()),
		"trace INIT programs every half");
	if (before->mode == STOPPED)
		return judge_stopping(step, core);
	REQUIRE(!others && after->mode == before->mode,
		"trace INIT leaves alone an engine that may be running");
	return NULL;
}

static const char *judge_switch(const struct step *step, int core, bool failed)
{
	const struct core_view *before = &step->before[core];
	const struct core_view *after = &step->after[core];

	REQUIRE(after->page == before->page && after->trace_ready == before->trace_ready &&
			written(step, core) == 1u << HTM_MODE,
		"START and STOP switch HTM mode, and nothing else");
	if (step->call->verb == STOP || failed)
		return judge_stopping(step, core);
	REQUIRE(all_halves_hold(step, core, HTM_MODE, ENGINE_RUNNING), "START starts every half");
	REQUIRE(after->mode == (step->call->type == CORE ? COUNTING : TRACING),
		"the mode is that of the last START");
	return NULL;
}

/* Such a core may have no page, so nothing may enable it. */
static const char *judge_idle_core(const struct step *step, int core)
{
	bool is_unread[2] = { true, step->halves > 1 };

	for_each_access(access, step) {
		if (access->core != core)
			continue;
		REQUIRE(access->reg == HTM_MODE, "stopping all dumps no registers");
		REQUIRE(!access->is_write || (is_unread[access->half] && !access->value),
			"stopping all writes to an idle engine only 0, and only if it is unreadable");
		if (access->is_write || !access->failed || access->offline)
			is_unread[access->half] = false;
	}
	REQUIRE(!is_unread[0] && !is_unread[1], "stopping all reads or disables each idle engine");
	REQUIRE(step->after[core].mode == (any_write_failed(step, core) ? UNKNOWN : STOPPED),
		"an idle core stays stopped unless it could not be disabled");
	return NULL;
}

static const char *judge_stop_all(const struct step *step)
{
	bool failed = false;

	for (int core = 0; core < CORES; core++) {
		const struct core_view *after = &step->after[core];
		const char *broken = step->before[core].mode == STOPPED
					     ? judge_idle_core(step, core)
					     : judge_stopping(step, core);

		REQUIRE(!after->page && !after->trace_ready, "stopping all forgets every INIT");
		REQUIRE(!(written(step, core) & ~(1u << HTM_MODE)),
			"stopping all writes only HTM mode");
		REQUIRE(!broken, broken);
		failed |= any_write_failed(step, core);
	}
	REQUIRE(step->nest_command == 2, "stopping all pauses the nest");
	REQUIRE(step->result == (failed ? HARDWARE : SUCCESS),
		"stopping all fails just if a SCOM did");
	return NULL;
}

static const char *judge_nest(const struct step *step)
{
	static const uint64_t commands[] = { [START] = 1, [STOP] = 2 };

	REQUIRE(is_unchanged(step, 0) && is_unchanged(step, 1), "a nest call touches no core");
	REQUIRE(step->result == SUCCESS && step->nest_command == commands[step->call->verb],
		"a nest call succeeds, and gives its command");
	return NULL;
}

/* The caller runs on core 0. */
static const char *judge_dump(const struct step *step)
{
	bool read_failed = false;

	for_each_access(access, step) {
		if (access->is_write)
			continue;
		REQUIRE(step->result == HARDWARE, "only a call that failed reads registers");
		REQUIRE(!read_failed, "no read follows one that failed");
		REQUIRE(!access->core ||
				(access->reg != EVENT_MASK && access->reg != TRACE_SETTING),
			"nothing is read inside a core that may be asleep");
		read_failed = access->failed;
	}
	return NULL;
}

const char *spec_judge(const struct step *step)
{
	const struct call *call = step->call;
	int64_t refusal = due_refusal(step);
	const char *broken = judge_memory_safety(step);
	bool failed;

	REQUIRE(!broken, broken);
	REQUIRE(!step->strayed, "no call touches a register of something else");
	if (refusal) {
		REQUIRE(step->result == refusal, "a bad call is refused with its own result");
		REQUIRE(is_unchanged(step, 0) && is_unchanged(step, 1) && !step->nest_command,
			"a refused call changes nothing");
		return NULL;
	}
	if (call->verb == STOP_ALL)
		return judge_stop_all(step);
	if (call->type == NEST)
		return judge_nest(step);

	broken = judge_dump(step);
	REQUIRE(!broken, broken);
	failed = any_write_failed(step, call->core);
	REQUIRE(is_unchanged(step, !call->core) && !step->nest_command,
		"no call touches another core, or the nest");
	REQUIRE(step->result == (failed ? HARDWARE : SUCCESS),
		"a good call fails just if a SCOM did");
	if (call->verb != INIT)
		return judge_switch(step, call->core, failed);
	return call->type == CORE ? judge_core_init(step, call->core, failed)
				  : judge_trace_init(step, call->core, failed);
}
