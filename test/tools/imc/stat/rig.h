/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* What the tests of imc stat share. */
#pragma once

#include <sanitizer/lsan_interface.h>

#include "../unit/machine.h"
#include "../unit/samples.h"
#include "external/imc/engines/source.h"
#include "external/imc/report/report.h"
#include "external/imc/stat/choose.h"

/* Either of @group and @events may be NULL. A plan lasts as long as imc does, so nothing frees it. */
static inline struct plan plan_of(bool for_task, const char *group, const char *events)
{
	struct wishes wishes = { .for_task = for_task };
	struct plan plan;

	__lsan_disable();
	if (group)
		wish_for_group(&wishes, group);
	if (events)
		wish_for_events(&wishes, events);
	plan = plan_for(&wishes);
	__lsan_enable();
	return plan;
}

static inline struct source *source_of(const char *group, const char *events)
{
	struct plan plan = plan_of(false, group, events);
	struct source *source = source_open_plan(&plan);

	__lsan_ignore_object(source);
	return source;
}

/* Asserts that a summary has @part when it is printed in a format: text, json or csv. */
#define assert_shown(summary, in, part)                                                      \
	do {                                                                                 \
		AUTO_FREE char *shown = PRINTED(report_summary(                              \
			&(struct report){ out, format_as_##in, .is_wide = true }, summary)); \
		assert_contains(shown, part);                                                \
	} while (0)

#define AUTO_CLEAR __attribute__((cleanup(summary_clear)))

static inline struct summary summary_of(const struct sample *sample)
{
	struct summary summary = { 0 };

	summary_add(&summary, sample);
	return summary;
}
