// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The fake machine. The linker sends imc's calls of the C library to the __wrap_ functions. */
#include "machine.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <libfdt.h>
#include <linux/perf_event.h>
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "external/imc/engines/source.h"
#include "external/imc/linux/sysfs.h"
#include "unit.h"

#define CPUS	  (MACHINE_CHIPS * MACHINE_CORES)
#define FIRST_FD  10000
#define NEST_TYPE 0x10

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
int __wrap_access(const char *path, int mode);
int __wrap_close(int fd), __real_close(int fd);
FILE *__wrap_fopen(const char *path, const char *mode);
FILE *__real_fopen(const char *path, const char *mode);
int __wrap_glob(const char *pattern, int flags, void *on_error, glob_t *found);
int __wrap_open(const char *path, int flags, ...);
ssize_t __wrap_read(int fd, void *to, size_t size), __real_read(int fd, void *to, size_t size);
long __wrap_syscall(long number, ...);
int __wrap_usleep(useconds_t microseconds);

static struct {
	struct file {
		char *path, *bytes;
		size_t size;
	} * files;
	/* An event's perf config is its index here. */
	struct fake_event {
		bool of_nest, is_clock;
		uint64_t counts[CPUS]; /* a nest's is under its chip's first CPU */
	} * events;
	struct opened {
		size_t event;
		int cpu;
		uint64_t start, nanoseconds;
		bool is_dead;
	} * opened;
	size_t file_count, event_count, opened_count;
	bool is_offline[CPUS], microcode_is_dead[MACHINE_CHIPS];
} machine;

static struct file *find_file(const char *path)
{
	for (size_t i = 0; i < machine.file_count; i++)
		if (!strcmp(machine.files[i].path, path))
			return &machine.files[i];
	return NULL;
}

void machine_put_bytes(const void *bytes, size_t size, const char *path_format, ...)
{
	char *path = format_arguments(path_format);
	struct file *file = find_file(path) ?: append(machine.files, machine.file_count);

	free(file->path);
	free(file->bytes);
	*file = (struct file){ path, memcpy(allocated(calloc(1, size + 1)), bytes, size), size };
}

void machine_put(const char *text, const char *path_format, ...)
{
	AUTO_FREE char *path = format_arguments(path_format);

	machine_put_bytes(text, strlen(text), "%s", path);
}

void machine_remove(const char *prefix)
{
	for (size_t i = machine.file_count; i--;) {
		if (strncmp(machine.files[i].path, prefix, strlen(prefix)) != 0)
			continue;
		free(machine.files[i].path);
		free(machine.files[i].bytes);
		machine.files[i] = machine.files[--machine.file_count];
	}
}

void machine_reset(void)
{
	machine_remove("");
	free(machine.files);
	free(machine.events);
	free(machine.opened);
	memset(&machine, 0, sizeof(machine));
}

static void put_number(long number, const char *folder, const char *name)
{
	AUTO_FREE char *text = format_text("%ld\n", number);

	machine_put(text, "%s/%s", folder, name);
}

static void add_event(const void *tree, int unit, int node, const char *folder, bool of_nest)
{
	const char *prefix = fdt_getprop(tree, unit, "events-prefix", NULL);
	const char *suffix = fdt_getprop(tree, node, "event-name", NULL);
	const char *scale =
		fdt_getprop(tree, node, "scale", NULL) ?: fdt_getprop(tree, unit, "scale", NULL);
	AUTO_FREE char *name = format_text("%s%s", prefix, suffix);
	AUTO_FREE char *code = format_text("event=%#zx\n", machine.event_count);

	machine_put(code, "%s/events/%s", folder, name);
	if (scale)
		machine_put(scale, "%s/events/%s.scale", folder, name);
	*append(machine.events, machine.event_count) = (struct fake_event){
		.of_nest = of_nest,
		.is_clock = !strcmp(name, "PM_PB_CYC") || !strcmp(name, "PM_PAU_CYC"),
	};
}

static void add_pmu(const void *tree, int unit)
{
	const fdt32_t *events = fdt_getprop(tree, unit, "events", NULL);
	bool of_nest = fdt32_ld(fdt_getprop(tree, unit, "type", NULL)) == NEST_TYPE;
	const char *name = fdt_get_name(tree, unit, NULL);
	AUTO_FREE char *folder = format_text(PMU_FOLDER "/%s%.*s_imc", of_nest ? "nest_" : "",
					     (int)strcspn(name, "@"), name);
	int node;

	put_number(unit, folder, "type");
	machine_put(of_nest ? "0,2\n" : "0-3\n", "%s/cpumask", folder);
	fdt_for_each_subnode(node, tree, fdt_node_offset_by_phandle(tree, fdt32_ld(events)))
		add_event(tree, unit, node, folder, of_nest);
}

void machine_boot(const char *processor)
{
	static uint64_t tree[1 << 16];
	AUTO_FREE char *path = format_text(CATALOG_FOLDER "/%s.dtb", processor);
	FILE *file = __real_fopen(path, "re");
	int unit = -1;

	assert_non_null(file);
	assert_int_equal(fdt_check_full(tree, fread(tree, 1, sizeof(tree), file)), 0);
	fclose(file);
	machine_reset();
	while ((unit = fdt_node_offset_by_compatible(tree, unit, "ibm,imc-counters")) >= 0)
		if (fdt_getprop(tree, unit, "events", NULL))
			add_pmu(tree, unit);
	for (int cpu = 0; cpu < CPUS; cpu++)
		machine_set_online(cpu / MACHINE_CORES, cpu % MACHINE_CORES, true);
}

void machine_set_online(int chip, int core, bool online)
{
	int cpu = chip * MACHINE_CORES + core;
	AUTO_FREE char *folder = format_text("/sys/devices/system/cpu/cpu%d/topology", cpu);

	machine.is_offline[cpu] = !online;
	if (online) {
		put_number(chip, folder, "physical_package_id");
		put_number(chip << 8 | core << 2, folder, "core_id");
		return;
	}
	machine_remove(folder);
	for (size_t i = 0; i < machine.opened_count; i++)
		machine.opened[i].is_dead |= machine.opened[i].cpu == cpu &&
					     !machine.events[machine.opened[i].event].of_nest;
}

void machine_set_microcode(int chip, bool running)
{
	machine.microcode_is_dead[chip] = !running;
}

static uint64_t *count_of(size_t index, int cpu)
{
	struct fake_event *event = &machine.events[index];

	return &event->counts[event->of_nest ? cpu - cpu % MACHINE_CORES : cpu];
}

void machine_count(const char *pmu, const char *event, int chip, int core, int64_t counts)
{
	struct pmu_event code;

	if (!pmu_find_event(pmu, event, &code))
		fail_msg("the catalog has no event %s/%s/", pmu, event);
	*count_of(code.config, chip * MACHINE_CORES + core) += counts;
}

/* A source lasts as long as imc does, so nothing frees it. */
struct source *machine_source(void)
{
	struct source *source = source_open_local();

	__lsan_ignore_object(source);
	return source;
}

const struct reading *reading_at(const struct sample *sample, int chip, int core,
				 enum metric metric)
{
	struct place wanted = { .chip = chip,
				.core = metric_kinds[metric].per_core ? core : WHOLE_CHIP };
	size_t at = 0;

	while (at < sample->count && place_order(&sample->places[at], &wanted))
		at++;
	assert_true(at < sample->count);
	return &sample->places[at].readings[metric];
}

long __wrap_syscall(long number, ...)
{
	const struct perf_event_attr *attributes;
	va_list values;
	int cpu;

	assert_int_equal(number, SYS_perf_event_open);
	va_start(values, number);
	attributes = va_arg(values, const struct perf_event_attr *);
	assert_int_equal(va_arg(values, int), -1);
	cpu = va_arg(values, int);
	va_end(values);
	if (machine.is_offline[cpu]) {
		errno = ENODEV;
		return -1;
	}
	*append(machine.opened, machine.opened_count) = (struct opened){
		.event = attributes->config, .cpu = cpu, .start = *count_of(attributes->config, cpu)
	};
	return FIRST_FD + (long)machine.opened_count - 1;
}

ssize_t __wrap_read(int fd, void *to, size_t size)
{
	struct opened *opened;
	uint64_t *count;

	if (fd < FIRST_FD)
		return __real_read(fd, to, size);
	opened = &machine.opened[fd - FIRST_FD];
	count = count_of(opened->event, opened->cpu);
	*count += machine.events[opened->event].is_clock &&
		  !machine.microcode_is_dead[opened->cpu / MACHINE_CORES];
	opened->nanoseconds += !opened->is_dead;
	memcpy(to, (uint64_t[]){ *count - opened->start, opened->nanoseconds }, size);
	return (ssize_t)size;
}

int __wrap_close(int fd)
{
	return fd < FIRST_FD ? __real_close(fd) : 0;
}

int __wrap_usleep(useconds_t microseconds)
{
	(void)microseconds;
	return 0;
}

int __wrap_open(const char *path, int flags, ...)
{
	(void)path, (void)flags;
	errno = ENOENT;
	return -1;
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
	AUTO_FREE char *plain = format_text("%s", path);
	char *twice = strstr(plain, "//");
	const struct file *file;

	if (twice)
		memmove(twice, twice + 1, strlen(twice));
	file = find_file(plain);
	errno = ENOENT;
	return file ? fmemopen(file->bytes, file->size, mode) : NULL;
}

int __wrap_access(const char *path, int mode)
{
	size_t length = strlen(path);

	(void)mode;
	for (size_t i = 0; i < machine.file_count; i++)
		if (!strncmp(machine.files[i].path, path, length) &&
		    strchr("/", machine.files[i].path[length]))
			return 0;
	errno = ENOENT;
	return -1;
}

static void add_match(glob_t *found, const char *path)
{
	for (size_t i = 0; i < found->gl_pathc; i++)
		if (!strcmp(found->gl_pathv[i], path))
			return;
	*append(found->gl_pathv, found->gl_pathc) = format_text("%s", path);
}

/* Tries each file, and each folder above it both with and without a slash at its end. */
int __wrap_glob(const char *pattern, int flags, void *on_error, glob_t *found)
{
	bool wants_folders = pattern[strlen(pattern) - 1] == '/';

	(void)flags, (void)on_error;
	for (size_t i = 0; i < machine.file_count; i++) {
		AUTO_FREE char *path = format_text("%s", machine.files[i].path);

		for (char *end = strchr(path, '\0'); end; end = strrchr(path, '/')) {
			if (*end)
				end[wants_folders] = '\0';
			if ((*end || !wants_folders) && !fnmatch(pattern, path, FNM_PATHNAME))
				add_match(found, path);
			*end = '\0';
		}
	}
	return found->gl_pathc ? 0 : GLOB_NOMATCH;
}
/* NOLINTEND(bugprone-reserved-identifier) */
