// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* PVR, PIR, the timebase and HMER. */
#include "fake-processor.h"

#include <sched.h>
#include <stdatomic.h>

#include "deadline.h"

static uint32_t version;
static uint64_t step = USECS(10);
/* Relaxed, so that the clock hides no race from ThreadSanitizer. */
static _Atomic uint64_t now;
static uint64_t asleep;
static void (*watch)(uint64_t now);

static _Thread_local uint32_t id;
static _Thread_local struct hmer {
	uint64_t value;
	uint64_t coming;
	uint64_t lagging;
	uint64_t due;
} hmer;

void fake_processor_reset(uint32_t pvr)
{
	version = pvr;
	step = USECS(10);
	now = asleep = 0;
	watch = NULL;
	id = 0;
	hmer = (struct hmer){ 0 };
}

void fake_processor_become(uint32_t pir)
{
	id = pir;
}

uint32_t processor_version(void)
{
	return version;
}

uint32_t processor_id(void)
{
	return id;
}

void processor_relax(void)
{
	/* Only a test with several threads stops the clock, and only it needs to give way. */
	if (!step)
		sched_yield();
}

void fake_timebase_set_step(uint64_t ticks)
{
	step = ticks;
}

uint64_t fake_timebase_peek(void)
{
	return atomic_load_explicit(&now, memory_order_relaxed);
}

void fake_timebase_watch(void (*watcher)(uint64_t now))
{
	watch = watcher;
}

static uint64_t let_pass(uint64_t ticks)
{
	uint64_t time = atomic_fetch_add_explicit(&now, ticks, memory_order_relaxed) + ticks;

	if (watch)
		watch(time);
	return time;
}

uint64_t timebase(void)
{
	return let_pass(step);
}

void processor_sleep(uint32_t ticks)
{
	asleep += ticks;
	let_pass(ticks);
}

uint64_t fake_time_asleep(void)
{
	return asleep;
}

void fake_hmer_post(uint64_t bits, uint64_t lagging, uint64_t delay)
{
	hmer.coming = bits;
	hmer.lagging = lagging;
	hmer.due = fake_timebase_peek() + delay;
}

uint64_t hmer_read(void)
{
	if (fake_timebase_peek() >= hmer.due) {
		hmer.value |= hmer.coming;
		hmer.coming = hmer.lagging;
		hmer.lagging = 0;
	}
	return hmer.value;
}

/* Bits are sticky: a write ANDs, and nothing else clears one. */
void hmer_keep_only(uint64_t bits)
{
	hmer.value &= bits;
}
