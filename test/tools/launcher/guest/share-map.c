// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* share-map FILE [TEXT]: print a file through a shared mapping, or write over its start. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int writes = argc > 2;
	int fd = argc > 1 ? open(argv[1], writes ? O_RDWR : O_RDONLY) : -1;
	size_t size = lseek(fd, 0, SEEK_END);
	char *bytes = mmap(NULL, size, PROT_READ | (writes ? PROT_WRITE : 0), MAP_SHARED, fd, 0);

	if (bytes == MAP_FAILED) {
		printf("%m\n");
		return 1;
	}
	if (writes)
		memcpy(bytes, argv[2], strnlen(argv[2], size));
	else
		printf("%.*s", (int)size, bytes);
	return 0;
}
