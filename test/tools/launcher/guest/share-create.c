// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * share-create SETUID CAPABLE: do what BusyBox cannot. Create one file that is setuid from the
 * start, and another that has a capability.
 */
#include <fcntl.h>
#include <linux/capability.h>
#include <stdio.h>
#include <sys/xattr.h>

int main(int argc, char **argv)
{
	const struct vfs_cap_data capability = { .magic_etc = VFS_CAP_REVISION_2,
						 .data[0].permitted = CAP_TO_MASK(CAP_NET_RAW) };

	if (argc != 3)
		return 2;
	if (creat(argv[1], 04755) < 0)
		printf("%m\n");
	if (fsetxattr(creat(argv[2], 0755), "security.capability", &capability, sizeof(capability),
		      0))
		printf("capability: %m\n");
	return 0;
}
