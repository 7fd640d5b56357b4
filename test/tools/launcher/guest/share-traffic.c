// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * share-traffic SIDE SEED: one of two sides, 0 and 1, that work in the current folder at once.
 * Every byte follows from the seed, so each reader knows what it must see. Each writer
 *
 * - fills a stream of its own, which readers on both sides follow as it grows,
 * - appends records to the one log, which they follow too, and
 * - fills its stripes of the one striped file.
 *
 * Meanwhile each side lists the folder, and the two take turns to rewrite a file that both hold
 * open. At the end, each side reads everything again. Empty files serve as signs between the sides.
 * With "read" as SIDE, only that last reading is done.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define WRITERS	     4 /* Writer N is on side N % 2. */
#define ROUNDS	     64
#define ROUNDS_APART 8 /* No writer is further ahead of the other side. */
#define TURNS	     12
#define MAX_CHUNK    20000
#define STRIPE	     1500 /* so that writers share pages */

enum file {
	STREAM,
	LOG,
	STRIPES,
	BOARD
};

static uint64_t seed;
static int side;

static _Noreturn void die(const char *what, const char *name, size_t offset)
{
	printf("side %d: %s: %s, at %zu (%s)\n", side, name, what, offset, strerror(errno));
	close(creat("failed", 0644));
	exit(1);
}

/* The result lasts until the next call. */
__attribute__((format(printf, 1, 2))) static const char *named(const char *format, ...)
{
	static char name[32];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(name, sizeof(name), format, arguments);
	va_end(arguments);
	return name;
}

static uint64_t hash(enum file file, int writer, int round, size_t index)
{
	uint64_t value = seed << 48 ^ (uint64_t)file << 40 ^ (uint64_t)writer << 32 ^
			 (uint64_t)round << 24 ^ index;

	for (int i = 0; i < 3; i++)
		value = (value ^ value >> 29) * 0x9e3779b97f4a7c15;
	return value >> 32;
}

/* Makes what a writer writes to a file in a round. Its first byte names the writer. */
static size_t make_piece(uint8_t *piece, enum file file, int writer, int round)
{
	size_t size = file == STRIPES ? STRIPE : 1 + hash(file, writer, round, 0) % MAX_CHUNK;

	piece[0] = 1 + writer;
	for (size_t i = 1; i < size; i++)
		piece[i] = 1 + hash(file, writer, round, i) % 255;
	return size;
}

static int open_file(const char *name, int flags)
{
	int fd = open(name, flags | O_CREAT, 0644);

	if (fd < 0)
		die("cannot open", name, 0);
	return fd;
}

static bool exists(const char *name)
{
	return !access(name, F_OK);
}

static void give_sign(const char *name)
{
	close(open_file(name, O_WRONLY));
}

static void rest(void)
{
	if (exists("failed"))
		exit(1);
	usleep(20000);
}

static void await_sign(const char *name)
{
	while (!exists(name))
		rest();
}

static bool all_is_written(void)
{
	return exists("written-0") && exists("written-1");
}

static void put(int fd, enum file file, int writer, int round)
{
	uint8_t piece[MAX_CHUNK];
	size_t size = make_piece(piece, file, writer, round);

	if (write(fd, piece, size) != (ssize_t)size)
		die("cannot write", named("writer %d", writer), round);
}

/* Waits for the bytes as tail -f does, with an fstat() before each read. */
static void take(int fd, const char *name, uint8_t *bytes, size_t size)
{
	bool is_last_try = false;

	while (size) {
		struct stat status;
		ssize_t got = fstat(fd, &status) ? -1 : read(fd, bytes, size);

		/* Linux 7.2 says this if the file grows just after a read has met its end. */
		if (got < 0 && errno == ENODATA && !is_last_try)
			got = 0;
		if (got < 0 || (!got && is_last_try))
			die("cannot read on", name, lseek(fd, 0, SEEK_CUR));
		if (!got) {
			is_last_try = all_is_written();
			rest();
		}
		bytes += got;
		size -= got;
	}
}

/* The first @known bytes of the piece have been read already. */
static void expect(int fd, const char *name, enum file file, int writer, int round, size_t known)
{
	uint8_t wanted[MAX_CHUNK], got[MAX_CHUNK];
	size_t size = make_piece(wanted, file, writer, round);

	take(fd, name, got + known, size - known);
	errno = 0;
	for (size_t i = known; i < size; i++)
		if (got[i] != wanted[i])
			die(got[i] ? "a wrong byte" : "a NUL", name,
			    lseek(fd, 0, SEEK_CUR) - size + i);
}

static void expect_end(int fd, const char *name)
{
	uint8_t byte;

	if (read(fd, &byte, 1))
		die("too long", name, lseek(fd, 0, SEEK_CUR));
	close(fd);
}

static void write_files(int writer)
{
	int stream = open_file(named("stream-%d", writer), O_WRONLY);
	int log = open_file("log", O_WRONLY | O_APPEND);
	int stripes = open_file("stripes", O_WRONLY);

	for (int round = 0; round < ROUNDS; round++) {
		if (round % ROUNDS_APART == 0) {
			give_sign(named("round-%d-%d", round, writer));
			await_sign(named("round-%d-%d", round, writer ^ 1));
		}
		put(stream, STREAM, writer, round);
		put(log, LOG, writer, round);
		lseek(stripes, (off_t)(round * WRITERS + writer) * STRIPE, SEEK_SET);
		put(stripes, STRIPES, writer, round);
		usleep(hash(STREAM, writer, round, 1) % 10000);
	}
	if (close(stream) || close(log) || close(stripes))
		die("cannot close", named("writer %d", writer), 0);
}

static void read_stream(int writer)
{
	const char *name = named("stream-%d", writer);
	int fd = open_file(name, O_RDONLY);

	for (int round = 0; round < ROUNDS; round++)
		expect(fd, name, STREAM, writer, round, 0);
	expect_end(fd, name);
}

static void read_log(void)
{
	int fd = open_file("log", O_RDONLY);
	int rounds[WRITERS] = { 0 };

	for (int record = 0; record < WRITERS * ROUNDS; record++) {
		uint8_t first;

		take(fd, "log", &first, 1);
		if (first < 1 || first > WRITERS || rounds[first - 1] == ROUNDS)
			die("no record starts", "log", lseek(fd, 0, SEEK_CUR) - 1);
		expect(fd, "log", LOG, first - 1, rounds[first - 1]++, 1);
	}
	expect_end(fd, "log");
}

static void read_stripes(void)
{
	int fd = open_file("stripes", O_RDONLY);

	for (int i = 0; i < WRITERS * ROUNDS; i++)
		expect(fd, "stripes", STRIPES, i % WRITERS, i / WRITERS, 0);
	expect_end(fd, "stripes");
}

static void take_turns(void)
{
	int fd = open_file("board", O_RDWR);

	for (int turn = side; turn < TURNS; turn += 2) {
		if (turn) {
			await_sign(named("turn-%d", turn));
			lseek(fd, 0, SEEK_SET);
			expect(fd, "board", BOARD, !side, turn - 1, 0);
		}
		lseek(fd, 0, SEEK_SET);
		put(fd, BOARD, side, turn);
		give_sign(named("turn-%d", turn + 1));
	}
}

static void list_folder(void)
{
	while (!all_is_written()) {
		DIR *folder = opendir(".");
		const struct dirent *entry;
		struct stat status;

		if (!folder)
			die("cannot list", ".", 0);
		while ((entry = readdir(folder)))
			if (stat(entry->d_name, &status))
				die("cannot stat", entry->d_name, 0);
		closedir(folder);
		rest();
	}
}

#define START(job)                                    \
	do {                                          \
		pid_t child = fork();                 \
		if (child < 0)                        \
			die("cannot start", #job, 0); \
		if (!child) {                         \
			job;                          \
			exit(0);                      \
		}                                     \
	} while (0)

static void await_children(void)
{
	int status;

	while (wait(&status) > 0)
		if (status)
			die("a process failed with a status", ".", status);
}

static void write_all(void)
{
	for (int writer = side; writer < WRITERS; writer += 2)
		START(write_files(writer));
	START(take_turns());
	await_children();
	give_sign(named("written-%d", side));
}

static void work_beside_other_side(void)
{
	give_sign(named("here-%d", side));
	await_sign(named("here-%d", !side));
	for (int writer = 0; writer < WRITERS; writer++)
		START(read_stream(writer));
	START(read_log());
	START(list_folder());
	START(write_all());
	await_children();
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	side = !strcmp(argv[1], "1");
	seed = strtoull(argv[2], NULL, 10);
	if (strcmp(argv[1], "read") != 0)
		work_beside_other_side();
	if (!all_is_written())
		die("the writers have not finished", ".", 0);
	for (int writer = 0; writer < WRITERS; writer++)
		read_stream(writer);
	read_log();
	read_stripes();
	printf("side %d: every byte is right\n", side);
	return 0;
}
