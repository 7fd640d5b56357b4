// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The flags of --boot-disk, and the plan that they make. */
#include "initramfs/modprobe-settings.h"
#include "rig.h"

static void put_image(const char *name)
{
	static const char sector[512];

	put_file(name, sector, sizeof(sector));
}

TEST(the_words_for_a_root_are_refused_without_a_boot_disk)
{
	assert_has(refusal_of("--append 'quiet root=/dev/vda'"),
		   "root= in --append needs --boot-disk");
	assert_has(refusal_of("--append '\"init=/bin/sh\"'"),
		   "init= in --append needs --boot-disk");
	assert_has(refusal_of("--boot-disk image --append rdinit=/bin/sh"), "cannot have rdinit=");
	assert_has(refusal_of("--append 'my.init=1 note=\"a root=b\" -- root=c'"), "(accepted)");
}

TEST(a_boot_disk_excludes_other_things_to_run)
{
	static const char *const rivals[] = { "--cmd true",   "--shell",	"--root .",
					      "--packages a", "--payload none", "--kexec",
					      "selftest" };

	for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
		g_autofree char *flags = g_strconcat(rivals[i], " --boot-disk image", NULL);

		assert_has(refusal_of(flags), "--boot-disk runs the disk's own init");
	}
	assert_false(options_for("--boot-disk image").demo);
}

TEST(a_boot_disk_is_the_first_disk_and_as_well_guarded)
{
	put_image("data");
	put_image("system");
	assert_has(command_for("--disk data --boot-disk system"), "system,node-name=disk0");
	assert_has(command_for("--disk data --boot-disk system"), "data,node-name=disk1");
	assert_has(refusal_of("--boot-disk system --console-log system"), "would overwrite");
}

TEST(the_words_of_append_reach_the_guest_as_text)
{
	const char *plan;

	put_image("system");
	plan = plan_for("--boot-disk system --append 'root=LABEL=\"a $b\" single -- ro \"c; d\"'");
	assert_has(plan, "boot_disk 'root=LABEL=a $b' 'single'\n");
	assert_has(plan, "start_init 'single' 'ro' 'c; d'\n");
}

TEST(each_module_gets_a_command_and_keeps_its_aliases)
{
	struct kernel kernel = { .root = ".", .release = "1" };
	g_autofree char *settings = NULL, *with_devices = NULL;

	g_mkdir_with_parents("lib/modules/1", 0700);
	put_text("lib/modules/1/modules.dep", "kernel/a-b.ko.xz: kernel/lib/c.ko.xz\n");
	put_text("lib/modules/1/modules.builtin", "kernel/fs/d.ko\n");
	put_text("lib/modules/1/modules.alias", "alias pci:v1 a_b\nalias fs-e a_b\n");
	with_devices = modprobe_settings_for(&kernel, TRUE);
	settings = modprobe_settings_for(&kernel, FALSE);
	assert_string_equal(settings,
			    "install a-b /run/telemark/usr/local/bin/modprobe a-b $CMDLINE_OPTS\n"
			    "install d /run/telemark/usr/local/bin/modprobe d $CMDLINE_OPTS\n"
			    "alias fs-e a_b\n");
	assert_has(with_devices, "alias pci:v1 a_b\n");
}
