// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A small snprintf(): %c, %d, %s, %u and %x, with a width, 0, l and z. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct output {
	char *text;
	size_t room;
	size_t length; /* including what did not fit */
};

struct conversion {
	char padding;
	int width;
	bool is_long;
	bool negative;
};

static void put(struct output *out, char c)
{
	if (out->length + 1 < out->room)
		out->text[out->length] = c;
	out->length++;
}

static void put_number(struct output *out, const struct conversion *how, uint64_t value,
		       unsigned int base)
{
	char digits[20];
	int count = 0;

	do {
		digits[count++] = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);

	if (how->negative && how->padding == '0')
		put(out, '-');
	for (int i = count + how->negative; i < how->width; i++)
		put(out, how->padding);
	if (how->negative && how->padding == ' ')
		put(out, '-');
	while (count)
		put(out, digits[--count]);
}

static void put_signed(struct output *out, struct conversion *how, int64_t value)
{
	how->negative = value < 0;
	put_number(out, how, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

/* Reads the flags, width and size after a '%'. Returns a pointer to the conversion's letter. */
static const char *read_conversion(const char *format, struct conversion *how)
{
	*how = (struct conversion){ .padding = *format == '0' ? '0' : ' ' };
	for (; *format >= '0' && *format <= '9'; format++)
		how->width = how->width * 10 + *format - '0';
	for (; *format == 'l' || *format == 'z'; format++)
		how->is_long = true;
	return format;
}

int vsnprintf(char *text, size_t room, const char *format, va_list args)
{
	struct output out = { text, room, 0 };
	struct conversion how;

	for (; *format; format++) {
		if (*format != '%') {
			put(&out, *format);
			continue;
		}
		format = read_conversion(format + 1, &how);
		if (*format == 's') {
			for (const char *c = va_arg(args, const char *); *c; c++)
				put(&out, *c);
		} else if (*format == 'c') {
			put(&out, (char)va_arg(args, int));
		} else if (*format == 'd') {
			put_signed(&out, &how,
				   how.is_long ? va_arg(args, long) : va_arg(args, int));
		} else if (*format == 'u' || *format == 'x') {
			put_number(&out, &how,
				   how.is_long ? va_arg(args, unsigned long)
					       : va_arg(args, unsigned int),
				   *format == 'x' ? 16 : 10);
		} else if (*format == '%') {
			put(&out, '%');
		} else {
			break;
		}
	}

	if (room)
		text[out.length < room ? out.length : room - 1] = '\0';
	return (int)out.length;
}

int snprintf(char *text, size_t room, const char *format, ...)
{
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(text, room, format, args);
	va_end(args);
	return length;
}
