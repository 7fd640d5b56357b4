// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* The functions of <string.h> that the firmware, libfdt and liblzma need. */
#include <stdint.h>
#include <string.h>

/* POWER can load and store a word of RAM at any alignment. */
typedef uint64_t __attribute__((may_alias, aligned(1))) word;

void *memcpy(void *to, const void *from, size_t size)
{
	return memmove(to, from, size);
}

void *memmove(void *to, const void *from, size_t size)
{
	const char *source = from;
	char *target = to;

	if ((uintptr_t)to - (uintptr_t)from < size) {
		while (size--)
			target[size] = source[size];
		return to;
	}
	for (; size >= sizeof(word); size -= sizeof(word)) {
		*(word *)target = *(const word *)source;
		target += sizeof(word);
		source += sizeof(word);
	}
	while (size--)
		*target++ = *source++;
	return to;
}

void *memset(void *to, int value, size_t size)
{
	word pattern = (uint8_t)value * 0x0101010101010101ul;
	char *target = to;

	for (; size >= sizeof(word); size -= sizeof(word)) {
		*(word *)target = pattern;
		target += sizeof(word);
	}
	while (size--)
		*target++ = (char)value;
	return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
	const uint8_t *a = left, *b = right;

	for (size_t i = 0; i < size; i++)
		if (a[i] != b[i])
			return a[i] - b[i];
	return 0;
}

void *memchr(const void *bytes, int wanted, size_t size)
{
	for (const uint8_t *byte = bytes; size--; byte++)
		if (*byte == (uint8_t)wanted)
			return (void *)byte;
	return NULL;
}

size_t strnlen(const char *text, size_t most)
{
	size_t length = 0;

	while (length < most && text[length])
		length++;
	return length;
}

size_t strlen(const char *text)
{
	const char *end = text;

	while (*end)
		end++;
	return end - text;
}

int strncmp(const char *left, const char *right, size_t most)
{
	for (size_t i = 0; i < most; i++)
		if (left[i] != right[i] || !left[i])
			return (uint8_t)left[i] - (uint8_t)right[i];
	return 0;
}

int strcmp(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return (uint8_t)*left - (uint8_t)*right;
}

char *strchr(const char *text, int wanted)
{
	for (; *text != (char)wanted; text++)
		if (!*text)
			return NULL;
	return (char *)text;
}

char *strrchr(const char *text, int wanted)
{
	const char *last = NULL;

	do {
		if (*text == (char)wanted)
			last = text;
	} while (*text++);
	return (char *)last;
}
