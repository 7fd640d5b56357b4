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
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "external/imc/engines/keeper.h"
#include "external/imc/engines/source.h"
#include "external/imc/linux/files.h"
#include "external/imc/linux/sysfs.h"
#include "unit.h"

#define CPUS	  (MACHINE_CHIPS * MACHINE_CORES)
#define FIRST_FD  10000
#define NEST_TYPE 0x10

#define NEST_CLOCK_RATE 8e6

/* Each look at the time takes this long, in seconds. */
#define MOMENT 1e-5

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
void __wrap_keeper_start(double (*tend)(void *context), void *context);
int __wrap_sched_getcpu(void);
double __wrap_seconds_now(void);

static struct {
	struct file {
		char *path, *bytes;
		size_t size;
	} * files;
	/* An event's perf config is its index here. */
	struct fake_event {
		bool of_nest, is_clock;
		double core_clock_rate; /* counts in a second, or 0 for any other event */
		uint64_t counts[CPUS]; /* a nest's is under its chip's first CPU */
	} * events;
	struct opened {
		size_t event;
		int cpu, leader;
		uint64_t start, nanoseconds;
		bool is_dead, is_closed, of_core, of_nest;
	} * opened;
	size_t file_count, event_count, opened_count;
	bool is_offline[CPUS], microcode_is_dead[MACHINE_CHIPS], nest_is_released[MACHINE_CHIPS];
	struct machine_core cores[CPUS];
	double now, engine_seconds[CPUS], microcode_seconds[MACHINE_CHIPS];
	unsigned int hotplugs;
	bool perf_has_threads, has_second_thread;
	double (*tend)(void *context);
	void *tended;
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
	if (!strcmp(name, "CPM_32MHZ_CYC") || !strcmp(name, "CPM_NEST_REF_CLK"))
		machine.events[machine.event_count - 1].core_clock_rate = 32e6 / atof(scale ?: "1");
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

static void put_online_list(void)
{
	char list[2 * CPUS + 2] = "", *end = list;

	for (int cpu = 0; cpu < CPUS; cpu++)
		if (!machine.is_offline[cpu])
			end = mempcpy(end, (char[]){ (char)('0' + cpu), ',' }, 2);
	if (machine.has_second_thread)
		*end = '0' + CPUS;
	machine_put(list, CPU_FOLDER "/online");
	put_number(++machine.hotplugs, "/sys/kernel", "uevent_seqnum");
}

struct machine_core *machine_core(int chip, int core)
{
	return &machine.cores[chip * MACHINE_CORES + core];
}

void machine_set_online(int chip, int core, bool online)
{
	int cpu = chip * MACHINE_CORES + core;
	AUTO_FREE char *folder = format_text("/sys/devices/system/cpu/cpu%d/topology", cpu);

	machine.is_offline[cpu] = !online;
	put_online_list();
	if (online) {
		put_number(chip, folder, "physical_package_id");
		put_number(chip << 8 | core << 2, folder, "core_id");
		return;
	}
	machine_remove(folder);
	machine.cores[cpu].users = 0;
	for (size_t i = 0; i < machine.opened_count; i++)
		machine.opened[i].is_dead |=
			machine.opened[i].cpu == cpu && !machine.opened[i].of_nest;
}

void machine_set_second_thread(bool online)
{
	AUTO_FREE char *folder = format_text(CPU_FOLDER "/cpu%d/topology", CPUS);

	machine.has_second_thread = online;
	put_online_list();
	machine_remove(folder);
	if (online) {
		put_number(0, folder, "physical_package_id");
		put_number(1 << 2, folder, "core_id");
	}
}

void machine_set_microcode(int chip, bool running)
{
	machine.microcode_is_dead[chip] = !running;
}

void machine_release_nest(int chip)
{
	machine.nest_is_released[chip] = true;
}

void machine_clear_nest(int chip)
{
	machine.microcode_seconds[chip] = 0;
	for (size_t i = 0; i < machine.event_count; i++)
		if (machine.events[i].of_nest)
			machine.events[i].counts[(size_t)chip * MACHINE_CORES] = 0;
}

void machine_set_thread_user(bool present)
{
	machine.perf_has_threads = present;
}

static void pass_time(double seconds)
{
	machine.now += seconds;
	for (int chip = 0; chip < MACHINE_CHIPS; chip++)
		if (!machine.microcode_is_dead[chip] && !machine.nest_is_released[chip])
			machine.microcode_seconds[chip] += seconds;
	for (int cpu = 0; cpu < CPUS; cpu++)
		if (machine.cores[cpu].users && !machine.cores[cpu].stands_still)
			machine.engine_seconds[cpu] += seconds;
}

void machine_wait(double seconds)
{
	while (seconds > 0) {
		double pause = keeper_pause(machine.tend(machine.tended));

		pass_time(MIN(pause, seconds));
		seconds -= pause;
	}
}

static uint64_t *count_of(size_t index, int cpu)
{
	struct fake_event *event = &machine.events[index];

	if (event->core_clock_rate > 0)
		event->counts[cpu] =
			(uint64_t)(machine.engine_seconds[cpu] * event->core_clock_rate);
	if (event->is_clock)
		event->counts[cpu - cpu % MACHINE_CORES] =
			(uint64_t)(machine.microcode_seconds[cpu / MACHINE_CORES] *
				   NEST_CLOCK_RATE);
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

static bool is_pmu(const char *name, uint32_t type)
{
	AUTO_FREE char *number = read_line(PMU_FOLDER "/%s/type", name);

	return number && strtoul(number, NULL, 10) == type;
}

/* Returns Linux's error, or 0. Like Linux, it counts a user of the core before it refuses one. */
static int admit(const struct perf_event_attr *attributes, int cpu)
{
	bool has_core_user = false;

	for (int i = 0; i < CPUS; i++)
		has_core_user |= machine.cores[i].users;
	if (cpu < 0 && machine.perf_has_threads)
		return is_pmu("thread_imc", attributes->type) ? 0 : EBUSY;
	if (cpu < 0)
		return has_core_user ? EBUSY : 0;
	if (machine.is_offline[cpu])
		return ENODEV;
	if (!is_pmu("core_imc", attributes->type))
		return 0;
	if (machine.cores[cpu].start_error)
		return machine.cores[cpu].start_error;
	machine.cores[cpu].users++;
	return machine.perf_has_threads ? EBUSY : 0;
}

long __wrap_syscall(long number, ...)
{
	const struct perf_event_attr *attributes;
	int task, cpu, leader, fd = FIRST_FD + (int)machine.opened_count;
	va_list values;

	assert_int_equal(number, SYS_perf_event_open);
	va_start(values, number);
	attributes = va_arg(values, const struct perf_event_attr *);
	task = va_arg(values, int);
	cpu = va_arg(values, int);
	leader = va_arg(values, int);
	va_end(values);
	errno = admit(attributes, cpu);
	if (errno)
		return -1;
	*append(machine.opened, machine.opened_count) = (struct opened){
		.event = attributes->config,
		.cpu = cpu,
		.leader = leader < 0 && attributes->read_format & PERF_FORMAT_GROUP ? fd : leader,
		.start = task < 0 ? *count_of(attributes->config, cpu) : 0,
		.of_core = is_pmu("core_imc", attributes->type),
		.of_nest = attributes->type != PERF_TYPE_SOFTWARE && cpu >= 0 &&
			   machine.events[attributes->config].of_nest,
	};
	if (machine.opened[fd - FIRST_FD].of_nest)
		machine.nest_is_released[cpu / MACHINE_CORES] = false;
	return fd;
}

static uint64_t read_event(const struct opened *opened)
{
	return *count_of(opened->event, opened->cpu) - opened->start;
}

/* As in Linux, a dead group has lost all but its leader. */
ssize_t __wrap_read(int fd, void *to, size_t size)
{
	uint64_t *words = to;
	struct opened *opened;
	size_t count = 0;

	if (fd < FIRST_FD)
		return __real_read(fd, to, size);
	opened = &machine.opened[fd - FIRST_FD];
	machine.cores[opened->cpu].interrupts += opened->of_core;
	if (opened->of_core && machine.cores[opened->cpu].on_reading)
		machine.cores[opened->cpu].on_reading();
	if (opened->leader != fd) {
		words[0] = read_event(opened);
		return sizeof(*words);
	}
	opened->nanoseconds += !opened->is_dead;
	for (size_t i = 0; i < machine.opened_count; i++)
		if (machine.opened[i].leader == fd && !(count && opened->is_dead))
			words[2 + count++] = read_event(&machine.opened[i]);
	words[0] = count;
	words[1] = opened->nanoseconds;
	return (ssize_t)((2 + count) * sizeof(*words));
}

/* As in Linux, even a dead event takes one from its core's users. */
int __wrap_close(int fd)
{
	struct opened *opened;

	if (fd < FIRST_FD)
		return __real_close(fd);
	opened = &machine.opened[fd - FIRST_FD];
	assert_false(opened->is_closed);
	opened->is_closed = true;
	if (opened->of_core && machine.cores[opened->cpu].users)
		machine.cores[opened->cpu].users--;
	return 0;
}

int __wrap_usleep(useconds_t microseconds)
{
	pass_time(microseconds / 1e6);
	return 0;
}

int __wrap_sched_getcpu(void)
{
	return 0;
}

double __wrap_seconds_now(void)
{
	pass_time(MOMENT);
	return machine.now;
}

void __wrap_keeper_start(double (*tend)(void *context), void *context)
{
	machine.tend = tend;
	machine.tended = context;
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
