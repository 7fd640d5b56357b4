// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What imc record makes of Linux's records: the samples that were lost, and the file for perf. */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "external/common/pacing.h"
#include "external/imc/linux/files.h"
#include "external/imc/record/programs.h"
#include "external/imc/record/tally.h"
#include "unit.h"

#define MS	       1000000ul
#define SAMPLES_PER_MS 128ul
#define START	       (1000 * MS)

static uint64_t records[1 << 16];
static struct batch batch = { .bytes = (char *)records };

static void add_record(uint32_t type, uint16_t misc, uint64_t time)
{
	size_t body = type == PERF_RECORD_SAMPLE ? 8 : type == PERF_RECORD_LOST ? 16 : 0;
	struct perf_event_header header = { type, misc, 8 + body + sizeof(struct record_end) };

	memcpy(memset(batch.bytes + batch.size, 0, header.size), &header, sizeof(header));
	memcpy(batch.bytes + batch.size + 8 + body, &(struct record_end){ .time = time },
	       sizeof(struct record_end));
	batch.size += header.size;
}

static void add_stay(uint64_t start, uint64_t milliseconds, uint64_t samples)
{
	add_record(PERF_RECORD_SWITCH, 0, start);
	add_record(PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, start + milliseconds * MS);
	while (samples--)
		add_record(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, start + milliseconds * MS);
}

/* Sifts the records, and leaves the batch empty. */
static uint64_t late_samples(uint64_t now, bool was_held_up)
{
	struct tally tally = { 0 };

	tally_sift(&tally, &batch, now, was_held_up);
	batch = (struct batch){ .bytes = batch.bytes };
	return tally.lost[LOST_LATE];
}

TEST(only_samples_are_kept_and_their_times_are_spread_over_the_stay)
{
	const struct sample *samples = (const void *)records;
	struct tally tally = { 0 };

	add_stay(START, 8, 4);
	add_stay(2 * START, 1, 1);
	assert_int_equal(tally_sift(&tally, &batch, 3 * START, true), 5);
	assert_int_equal(batch.size, 5 * sizeof(*samples));
	batch.size = 0;
	for (size_t i = 0; i < 4; i++)
		assert_int_equal(samples[i].end.time, START + 2 * MS * (i + 1));
	assert_int_equal(samples[4].end.time, 2 * START + MS);
	assert_int_equal(tally_lost(&tally), 0);
}

TEST(a_wrap_costs_what_the_stay_is_short_of)
{
	add_stay(START, 100, 100 * SAMPLES_PER_MS % 4096);
	assert_int_equal(late_samples(2 * START, true), 3 * 4096);
	add_stay(START, 50, 50 * SAMPLES_PER_MS % 4096);
	assert_int_equal(late_samples(2 * START, false), 4096);
}

TEST(a_late_visit_or_a_stopped_emulator_loses_nothing)
{
	add_stay(START, 31, 31 * SAMPLES_PER_MS);
	add_stay(2 * START, 40, 3000);
	add_stay(2 * START + 100 * MS, 50, 300);
	assert_int_equal(late_samples(3 * START, true), 0);
	add_stay(START, 500, 8 * SAMPLES_PER_MS);
	assert_int_equal(late_samples(2 * START, false), 0);
}

TEST(a_full_ring_is_a_loss_once_whether_or_not_linux_reports_it)
{
	add_stay(START, 8, 100);
	batch.was_full = true;
	assert_int_equal(late_samples(START + 100 * MS, false), 100 * SAMPLES_PER_MS - 100);
	add_record(PERF_RECORD_LOST, 0, 2 * START);
	assert_int_equal(late_samples(3 * START, false), 0);
	add_stay(START, 8, 100);
	add_record(PERF_RECORD_LOST, 0, START + 100 * MS);
	assert_int_equal(late_samples(3 * START, false), 100 * SAMPLES_PER_MS - 100);
}

TEST(an_engine_that_stops_giving_samples_is_a_loss)
{
	struct tally tally = { 0 };

	add_stay(START / 2, 50, 0);
	add_stay(START, 8, 8 * SAMPLES_PER_MS);
	for (uint64_t i = 0; i < 10; i++)
		add_stay(2 * START + 10 * MS * i, 8, 0);
	add_stay(3 * START, 1, 0);
	add_stay(4 * START, 1, 100);
	tally_sift(&tally, &batch, 5 * START, false);
	batch.size = 0;
	assert_int_equal(tally.lost[LOST_SILENT], 80 * SAMPLES_PER_MS);
}

TEST(stays_before_a_cpu_has_its_ring_are_lost)
{
	struct tally tally = { 0 };

	add_stay(START, 30, 0);
	add_record(PERF_RECORD_SWITCH, 0, 2 * START);
	tally_miss(&tally, &batch, 2 * START + 20 * MS);
	batch.size = 0;
	assert_int_equal(tally.lost[LOST_LATE], 50 * SAMPLES_PER_MS);
}

TEST(a_loss_is_told_with_its_share_and_main_causes_unless_it_is_slight)
{
	AUTO_FREE char *text = tally_describe_loss(&(struct tally){
		.kept = 80000,
		.lost = { [LOST_LATE] = 10, [LOST_SLOW_FILE] = 15000, [LOST_SILENT] = 4990 } });

	assert_string_equal(text, "about 20% of the samples were lost, "
				  "because the file was written too slowly, and a CPU gave none");
	assert_null(tally_describe_loss(&(struct tally){ .kept = 1000000, .lost = { 8192 } }));
	assert_null(tally_describe_loss(&(struct tally){ .kept = 100, .lost = { 100 } }));
}

TEST(the_share_of_a_loss_is_that_of_its_time_however_few_samples_a_second_came)
{
	struct tally tally = { .kept = 45000, .lost = { [LOST_LATE] = 10000 }, .due = 100000 };
	AUTO_FREE char *text = tally_describe_loss(&tally);

	assert_string_equal(text, "about 10% of the samples were lost, "
				  "because the engine's ring was read too late");
	assert_int_equal(tally_lost_at_real_rate(&tally), 5000);
	tally.kept = 15000;
	tally.lost[LOST_SLOW_FILE] = 30000;
	assert_int_equal(tally_lost_at_real_rate(&tally), 35000);
}

TEST(a_long_pause_of_the_emulator_does_not_hide_a_loss)
{
	struct tally sum = { .due = 5000 * SAMPLES_PER_MS }, cpu = { 0 };
	AUTO_FREE char *text = NULL;

	add_stay(START, 4750, 8 * SAMPLES_PER_MS);
	tally_sift(&cpu, &batch, START + 4750 * MS, false);
	batch.size = 0;
	cpu.kept = (8 + 224) * SAMPLES_PER_MS;
	cpu.lost[LOST_UNTRACED] = 26 * SAMPLES_PER_MS;
	tally_add(&sum, &cpu);
	text = tally_describe_loss(&sum);
	assert_non_null(text);
	assert_string_equal(text,
			    "up to 10% of the samples were lost, because a CPU was not traced");
}

TEST(the_share_of_a_setuid_program_is_told_as_a_limit)
{
	AUTO_FREE char *text = tally_describe_loss(&(struct tally){
		.kept = 60000, .lost = { [LOST_ESCAPED] = 40000 }, .due = 100000 });

	assert_string_equal(text, "up to 40% of the samples were lost, "
				  "because Linux does not let us trace a setuid or setgid program");
}

static char folder[32];
static struct perf_file file;
static struct programs programs;

/* Runs a command in the folder, and returns what it prints. */
static const char *shell(const char *command)
{
	static char output[4096];
	AUTO_FREE char *line = format_text("cd %s && %s", folder, command);
	FILE *pipe = popen(line, "r"); // NOLINT(cert-env33-c)

	output[fread(output, 1, sizeof(output) - 1, pipe)] = '\0';
	assert_int_equal(pclose(pipe), 0);
	return output;
}

/* The code of the one function starts the page at CODE, in the file and in memory. */
#define CODE 0x10000
static void build(const char *function, const char *id)
{
	AUTO_FREE char *command = format_text(
		"echo 'void %s(void) { for (;;); }' | cc -xc - -nostdlib -static -e %s -o built "
		"-Wl,--build-id=%s,-Ttext=0x410000,-Ttext-segment=0x400000,-z,max-page-size=0x10000 "
		"&& cp built job && sleep 0.02",
		function, function, id);

	shell(command);
}

static void start_profile(void)
{
	static char path[64];

	snprintf(folder, sizeof(folder), "/tmp/test-profile-XXXXXX");
	assert_non_null(mkdtemp(folder));
	snprintf(path, sizeof(path), "%s/perf.data", folder);
	perf_file_start(&file, path, "cycles");
}

/* As Linux before 5.12 would tell of a process that mapped the job @age seconds ago. */
static void run_job(uint32_t process, double age)
{
	struct record_end end = { process, process, (uint64_t)((seconds_now() - age) * 1e9), 0, 0 };
	struct {
		struct perf_event_header header;
		uint32_t process, thread;
		uint64_t start, size, offset, device, inode, generation, flags;
		char path[64];
		struct record_end end;
	} mapping = { .header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, sizeof(mapping) },
		      .process = process,
		      .thread = process,
		      .start = 0x400000 + CODE,
		      .size = 0x1000,
		      .offset = CODE,
		      .end = end };
	struct sample sample = { { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, sizeof(sample) },
				 mapping.start,
				 end };
	struct batch record;
	struct stat status;

	snprintf(mapping.path, sizeof(mapping.path), "%s/job", folder);
	assert_int_equal(stat(mapping.path, &status), 0);
	mapping.inode = status.st_ino;
	record = programs_note(&programs, &mapping.header);
	perf_file_add(&file, record.bytes, record.size);
	free(record.bytes);
	sample.end.time++;
	perf_file_add(&file, &sample, sizeof(sample));
}

static void finish_profile(void)
{
	AUTO_FREE char *own = format_text("%s/.debug", folder);

	programs_finish(&programs, &file, &(struct symbol_caches){ .own = own });
	perf_file_finish(&file, &(struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
							   .sample_period = 1,
							   .sample_type = PERF_FILE_SAMPLE,
							   .sample_id_all = 1 });
}

static const char *names(void)
{
	return shell("HOME=$PWD perf script -i perf.data -F ip,sym | awk '{ print $2 }' | xargs");
}

static void remove_folder(void)
{
	shell("rm -r \"$PWD\"");
}

#define NO_PROCESS 0x7fff0000

TEST(a_rebuild_after_the_run_takes_the_names_away)
{
	start_profile();
	build("ran", "md5");
	run_job(NO_PROCESS, 0);
	finish_profile();
	assert_string_equal(names(), "ran\n");
	build("never_ran", "md5");
	assert_string_equal(names(), "[unknown]\n");
	remove_folder();
}

TEST(a_program_without_an_id_keeps_its_names_in_a_copy)
{
	start_profile();
	build("ran", "none");
	run_job(NO_PROCESS, 0);
	finish_profile();
	build("never_ran", "none");
	assert_string_equal(names(), "ran\n");
	shell("rm -r .debug");
	assert_string_equal(names(), "[unknown]\n");
	remove_folder();
}

TEST(two_builds_in_one_run_are_kept_apart)
{
	start_profile();
	build("earlier", "sha1");
	run_job(NO_PROCESS, 0);
	build("later", "sha1");
	run_job(NO_PROCESS + 1, 0);
	finish_profile();
	assert_string_equal(names(), "[unknown] later\n");
	remove_folder();
}

TEST(a_file_that_has_changed_since_it_was_mapped_gives_no_names)
{
	start_profile();
	build("never_ran", "sha1");
	run_job(NO_PROCESS, 10);
	finish_profile();
	assert_string_equal(names(), "[unknown]\n");
	remove_folder();
}

TEST(a_profile_that_lacks_mappings_gives_no_names)
{
	start_profile();
	build("may_have_run", "sha1");
	run_job(NO_PROCESS, 0);
	programs.lacks_records = true;
	finish_profile();
	assert_string_equal(names(), "[unknown]\n");
	remove_folder();
}

TEST(the_attributes_are_no_longer_than_those_of_perf_5_10)
{
	AUTO_FREE char *bytes = NULL;
	uint64_t attributes_at;
	uint32_t size;

	start_profile();
	finish_profile();
	bytes = read_file(NULL, "%s", file.path);
	memcpy(&attributes_at, bytes + 24, sizeof(attributes_at));
	memcpy(&size, bytes + attributes_at + offsetof(struct perf_event_attr, size), sizeof(size));
	assert_in_range(size, PERF_ATTR_SIZE_VER3, PERF_ATTR_SIZE_VER6);
	remove_folder();
}

TEST(a_damaged_file_gets_no_id)
{
	struct build_id id = build_id_make_up("facts");
	Elf64_Nhdr note = { 4, UINT32_MAX, NT_GNU_BUILD_ID };
	size_t size;
	AUTO_FREE char *self = read_file(&size, "/bin/true");

	assert_int_equal(build_id_of_notes((struct image){ (char *)&note, sizeof(note) }).size, 0);
	for (size_t cut = size - 1; cut; cut /= 2)
		assert_null(build_id_stamp((struct image){ self, cut }, &id).bytes);
}
