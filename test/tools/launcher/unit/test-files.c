// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* What the launcher makes of the user's disk images and scripts. */
#include <string.h>

#include "rig.h"

struct mark {
	size_t offset;
	const char *bytes;
	size_t size;
	const char *complaint;
};
#define MARK(offset, bytes, complaint)                      \
	{                                                   \
		offset, bytes, sizeof(bytes) - 1, complaint \
	}

#define QCOW2 "QFI\xfb\0\0\0\x03"

/* An image with that mark is refused in one line, and left as it was. */
static void assert_image_refused(const struct mark *mark, gboolean is_qcow2)
{
	char image[4096] = { 0 }, *after;
	const char *complaint;
	gsize size;

	memcpy(image, QCOW2, is_qcow2 ? sizeof(QCOW2) : 0);
	memcpy(image + mark->offset, mark->bytes, mark->size);
	put_file("image", image, sizeof(image));
	complaint = refusal_of("--disk image");
	assert_has(complaint, mark->complaint);
	assert_lacks(complaint, "\n");
	assert_true(g_file_get_contents("image", &after, &size, NULL));
	assert_int_equal(size, sizeof(image));
	assert_memory_equal(after, image, size);
}

TEST(a_disk_in_another_format_is_refused_by_name)
{
	static const struct mark marks[] = {
		MARK(0, "KDMV", "in the VMDK format"),
		MARK(0, "# Disk DescriptorFile", "in the VMDK format"),
		MARK(64, "\x7f\x10\xda\xbe", "in the VDI format"),
		MARK(0, "vhdxfile", "in the VHDX format"),
		MARK(0, "conectix", "in the VHD format"),
		MARK(3584, "conectix", "in the VHD format"),
		MARK(0, "QED", "in the QED format"),
		MARK(0, "WithouFreSpacExt", "in the Parallels format"),
		MARK(3584, "koly\0\0\0\x04", "in the DMG format"),
		MARK(0, "\x1f\x8b\x08", "gzip format, not raw or qcow2; unpack it"),
		MARK(0, "\3757zXZ\0", "xz format, not raw or qcow2; unpack it"),
		MARK(257, "ustar  ", "tar format, not raw or qcow2; unpack it"),
	};

	for_each_item(mark, marks)
		assert_image_refused(mark, FALSE);
}

TEST(a_qcow2_must_be_whole_in_itself)
{
	static const struct mark marks[] = {
		MARK(7, "\x01", "is in the old qcow format"),
		MARK(15, "\x70", "names a backing file"),
		MARK(35, "\x02", "is encrypted"),
		MARK(79, "\x02", "is marked as corrupt"),
		MARK(79, "\x04", "names a data file"),
	};

	put_text("image", QCOW2);
	assert_has(command_for("--disk image"), "-blockdev qcow2,");
	for_each_item(mark, marks)
		assert_image_refused(mark, TRUE);
}

TEST(a_missing_interpreter_is_named)
{
	put_text("direct", "#!/bin/bash\n");
	put_text("indirect", "#!/usr/bin/env python3\n");
	assert_has(notices_for("--file direct"), "needs the interpreter /bin/bash");
	assert_has(notices_for("--file indirect"), "needs the interpreter python3");
}

TEST(a_script_in_utf16_is_refused)
{
	put_text("wide", "\xff\xfe#\0!\0");
	assert_has(refusal_of("--file wide"), "UTF-16");
}

TEST(windows_line_ends_are_named_only_in_a_file_that_is_run)
{
	put_text("bare", "echo\r\n");
	assert_has(notices_for("--file bare --cmd 'sh /bin/bare'"), "Windows line ends");
	assert_string_equal(notices_for("--file bare --cmd 'cat /bin/bare'"), "");
}

TEST(a_file_that_cannot_play_its_part_is_refused)
{
	put_text("text", "text");
	put_text("other/text", "text");
	put_text("busybox", "text");
	assert_has(refusal_of("--files 'text absent'"), "No such file");
	assert_has(refusal_of("--file other"), "not a regular file");
	assert_has(refusal_of("--file /proc/cpuinfo"), "no fixed size");
	assert_has(refusal_of("--file /sys/devices/system/cpu/online"), "no fixed size");
	assert_has(refusal_of("--files 'text other/text'"), "both be");
	assert_has(refusal_of("--file busybox"), "rename it");
	assert_has(refusal_of("--pnor absent"), "No such file");
	assert_has(refusal_of("--pnor other"), "not a regular file");
	assert_has(refusal_of("--pnor text"), "smaller than one block");
	assert_has(refusal_of("--share absent:/mnt"), "cannot read the share");
	assert_has(refusal_of("--share-ro text"), "not a folder");
	assert_has(refusal_of("--disk text"), "multiple of 512");
}
