// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * open-events CPU|task|samples FILE...: open and read the events that those
 * files in sysfs describe, and print how many. perf would take far longer.
 */
#include <err.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static uint64_t number_in(const char *path, const char *prefix)
{
	FILE *file = fopen(path, "r");
	char line[64], *end;
	uint64_t number;

	if (!file || !fgets(line, sizeof(line), file) || fclose(file))
		err(1, "cannot read %s", path);
	if (strncmp(line, prefix, strlen(prefix)) != 0)
		errx(1, "%s does not start with %s", path, prefix);
	number = strtoull(line + strlen(prefix), &end, 0);
	if (*end && *end != '\n')
		errx(1, "%s holds no number", path);
	return number;
}

static uint32_t pmu_type(const char *event)
{
	const char *name = strrchr(event, '/');
	char path[PATH_MAX];

	if (!name)
		errx(1, "%s is not in a PMU's folder", event);
	snprintf(path, sizeof(path), "%.*s/../type", (int)(name - event), event);
	return number_in(path, "");
}

/* It stays open, so that the engine starts once for all of them. */
static bool open_event(const char *event, const char *target)
{
	bool samples = !strcmp(target, "samples");
	bool task = samples || !strcmp(target, "task");
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = pmu_type(event),
					.config = number_in(event, "event="),
					.sample_period = samples };
	long fd = syscall(SYS_perf_event_open, &attr, task ? 0 : -1,
			  task ? -1 : strtol(target, NULL, 10), -1, 0);
	uint64_t count;

	if (fd >= 0 && read((int)fd, &count, sizeof(count)) == sizeof(count))
		return true;
	warn("%s", event);
	return false;
}

int main(int argc, char **argv)
{
	int opened = 0;

	if (argc < 3)
		errx(2, "usage: open-events CPU|task|samples FILE...");
	for (int i = 2; i < argc; i++)
		opened += open_event(argv[i], argv[1]);
	printf("%d\n", opened);
	return opened != argc - 2;
}
