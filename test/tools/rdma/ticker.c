// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Keeps changing each word of a file to one byte 8 times, so that a tear shows. */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int fd = argc == 2 ? open(argv[1], O_RDWR) : -1;
	size_t size = lseek(fd, 0, SEEK_END);
	uint64_t *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (words == MAP_FAILED)
		err(1, "cannot map the file");
	for (uint8_t byte = 0;; byte++)
		for (size_t i = 0; i < size / sizeof(*words); i++)
			__atomic_store_n(&words[i], byte * 0x0101010101010101ull, __ATOMIC_RELAXED);
}
