// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Access patterns of real programs: kernels PAD NAME... For each, it prints the bytes that each
 * family of nest counters saw read and written meanwhile. PAD bytes lie between the arrays.
 * It builds for the host too, where Valgrind simulates the same cache.
 */
#include <fcntl.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ARRAY_BYTES (32ul << 20)
#define COUNT	    (ARRAY_BYTES / sizeof(double))
#define FITTING	    (COUNT / 16) /* 2 MiB */

/* Each matrix is 512 KiB, and a tile 8 KiB. */
#define ORDER 256ul
#define TILE  32ul

/* Volatile, so that every compiler makes the same accesses. */
static volatile double *a, *b, *c;

#define KERNEL(name) __attribute__((noinline)) static void kernel_##name(void)

KERNEL(copy)
{
	for (size_t i = 0; i < COUNT; i++)
		c[i] = a[i];
}

KERNEL(scale)
{
	for (size_t i = 0; i < COUNT; i++)
		b[i] = 3 * c[i];
}

KERNEL(add)
{
	for (size_t i = 0; i < COUNT; i++)
		c[i] = a[i] + b[i];
}

KERNEL(triad)
{
	for (size_t i = 0; i < COUNT; i++)
		a[i] = b[i] + 3 * c[i];
}

/* One array as sixteen working sets, each of which is read four times. */
KERNEL(fits)
{
	for (size_t start = 0; start < COUNT; start += FITTING)
		for (int pass = 0; pass < 4; pass++)
			for (size_t i = start; i < start + FITTING; i += 16)
				(void)a[i];
}

/* Each load has half of its bytes in one line, and half in the next. */
KERNEL(straddle)
{
	typedef long __attribute__((aligned(1))) unaligned;

	for (size_t at = 124; at < ARRAY_BYTES; at += 256)
		(void)*(volatile unaligned *)((volatile char *)a + at);
}

KERNEL(memset)
{
	void *(*volatile clear)(void *, int, size_t) = memset;

	clear((void *)a, 0, ARRAY_BYTES);
}

KERNEL(devzero)
{
	if (read(open("/dev/zero", O_RDONLY), (void *)a, ARRAY_BYTES) != ARRAY_BYTES)
		abort();
}

static inline __attribute__((always_inline)) void multiply(size_t tile)
{
	for (size_t top = 0; top < ORDER; top += tile)
		for (size_t left = 0; left < ORDER; left += tile)
			for (size_t from = 0; from < ORDER; from += tile)
				for (size_t i = top; i < top + tile; i++)
					for (size_t j = left; j < left + tile; j++) {
						double sum = c[i * ORDER + j];

						for (size_t k = from; k < from + tile; k++)
							sum += a[i * ORDER + k] * b[k * ORDER + j];
						c[i * ORDER + j] = sum;
					}
}

KERNEL(naive)
{
	multiply(ORDER);
}

KERNEL(blocked)
{
	multiply(TILE);
}

/* The bytes of a count follow perf's metrics and likwid's formula. */
static struct family {
	const char *events;
	double bytes_per_count;
	int fds[8];
	double scale;
	size_t count;
} families[] = {
	{ .events = "nest_mcs*/events/*_RD_DISP_PORT??", .bytes_per_count = 64 },
	{ .events = "nest_mcs*/events/*_WR_DISP_PORT??", .bytes_per_count = 64 },
	{ .events = "nest_mba*/events/*_READ_BYTES", .bytes_per_count = 64 },
	{ .events = "nest_mba*/events/*_WRITE_BYTES", .bytes_per_count = 64 },
	{ .events = "nest_mcs*/events/*_RD_DATA_BLOCKS_MC?_CHAN01", .bytes_per_count = 128 },
	{ .events = "nest_mcs*/events/*_WR_DATA_BLOCKS_MC?_CHAN01", .bytes_per_count = 64 },
};
#define FAMILIES (sizeof(families) / sizeof(*families))

/* Reads the number in a file, which may follow "event=". */
static double number_in(const char *path, size_t length, const char *suffix)
{
	char name[300], text[64] = "";
	FILE *file;

	snprintf(name, sizeof(name), "%.*s%s", (int)length, path, suffix);
	file = fopen(name, "r");
	if (!file || !fgets(text, sizeof(text), file))
		abort();
	fclose(file);
	return strtod(strchr(text, '=') ? strchr(text, '=') + 1 : text, NULL);
}

static void open_family(struct family *family)
{
	glob_t found;

	if (chdir("/sys/bus/event_source/devices") || glob(family->events, 0, NULL, &found))
		return;
	for (char **path = found.gl_pathv; *path; path++) {
		struct perf_event_attr event = {
			.size = sizeof(event),
			.type = (int)number_in(*path, strcspn(*path, "/"), "/type"),
			.config = (int)number_in(*path, strlen(*path), "")
		};

		family->scale = number_in(*path, strlen(*path), ".scale");
		family->fds[family->count++] =
			(int)syscall(SYS_perf_event_open, &event, -1, 0, -1, 0);
	}
	globfree(&found);
}

static void read_families(double bytes[FAMILIES])
{
	/*
	 * The model posts a thread's traffic every 65,536 instructions. A short sleep would not do: on
	 * a busy host it can be over before the CPU has gone idle.
	 */
	for (int i = 0; i < 65536; i++)
		asm volatile("nop");
	for (size_t i = 0; i < FAMILIES; i++) {
		bytes[i] = 0;
		for (size_t j = 0; j < families[i].count; j++) {
			unsigned long count;

			if (read(families[i].fds[j], &count, sizeof(count)) != sizeof(count))
				abort();
			bytes[i] += (double)count * families[i].scale * families[i].bytes_per_count;
		}
	}
}

static void measure(const char *name, void (*kernel)(void), const volatile char *other)
{
	double before[FAMILIES], after[FAMILIES];

	/* This pushes the arrays out of the cache. */
	for (size_t i = 0; i < ARRAY_BYTES; i += 128)
		(void)other[i];
	/* The first reading brings its own code and data into the cache. */
	read_families(before);
	read_families(before);
	kernel();
	read_families(after);
	printf("%s", name);
	for (size_t i = 0; i < FAMILIES; i++)
		if (families[i].count)
			printf(" %.0f", after[i] - before[i]);
	putchar('\n');
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} kernels[] = {
		{ "copy", kernel_copy },       { "scale", kernel_scale },
		{ "add", kernel_add },	       { "triad", kernel_triad },
		{ "fits", kernel_fits },       { "memset", kernel_memset },
		{ "devzero", kernel_devzero }, { "naive", kernel_naive },
		{ "blocked", kernel_blocked }, { "straddle", kernel_straddle },
	};
	size_t stride = ARRAY_BYTES + (argc > 1 ? strtoul(argv[1], NULL, 10) : 0);
	char *memory =
		mmap(NULL, 4 * stride, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return 1;
	memset(memory, 0x3f, 4 * stride);
	a = (void *)memory;
	b = (void *)(memory + stride);
	c = (void *)(memory + 2 * stride);
	for (size_t i = 0; i < FAMILIES; i++)
		open_family(&families[i]);
	for (int name = 2; name < argc; name++)
		for (size_t i = 0; i < sizeof(kernels) / sizeof(*kernels); i++)
			if (!strcmp(argv[name], kernels[i].name))
				measure(argv[name], kernels[i].run, memory + 3 * stride);
	return 0;
}
