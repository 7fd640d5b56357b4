// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Uses open files of the current folder in ways that QEMU's 9p server can get wrong. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void must(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
}

static int create(const char *name, int flags, const char *text)
{
	int fd = open(name, O_RDWR | O_CREAT | flags, 0644);

	must(fd, name);
	must(dprintf(fd, "%s", text), name);
	must(fsync(fd), name);
	return fd;
}

int main(void)
{
	int fd;

	umask(022);
	close(create("appended", O_APPEND, "one,"));
	fd = create("appended", O_APPEND, "two,");
	must(dprintf(fd, "three"), "appended");
	close(fd);

	/* Whether these calls work or fail, they must spare the file that has taken the name. */
	fd = create("replaced", 0, "old");
	close(create("next", 0, "new"));
	must(rename("next", "replaced"), "replaced");
	if (ftruncate(fd, 1) | fchmod(fd, 0600))
		warn("replaced");

	fd = create("removed", 0, "old");
	must(unlink("removed"), "removed");
	close(create("removed", 0, "first"));
	close(create("removed", O_TRUNC, "new"));
	if (ftruncate(fd, 0))
		warn("removed");

	fd = create("log", 0, "older");
	must(rename("log", "log.1"), "log");
	must(ftruncate(create("log", 0, "newer"), 3), "log");
	must(chmod("log", 0640), "log");
	must(ftruncate(fd, 3), "log.1");
	return 0;
}
