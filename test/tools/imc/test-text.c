// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* imc's escaping, and its numbers for people. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "text.h"

static void expect(void (*put)(FILE *out, const char *text), const char *text, const char *expected)
{
	char printed[128] = "";
	FILE *out = fmemopen(printed, sizeof(printed), "w");

	put(out, text);
	fclose(out);
	assert_string_equal(printed, expected);
}

static void printable_text_of_every_length_is_kept(void **state)
{
	static const char text[] = "a \"\\~ \u00a0 \u20ac \U0010ffff";

	(void)state;
	expect(text_put_plain, text, text);
}

static void what_could_steer_a_terminal_is_escaped(void **state)
{
	(void)state;
	expect(text_put_plain, "\t\n\033\177", "\\x09\\x0a\\x1b\\x7f");
	expect(text_put_plain, "\xc2\x9b", "\\xc2\\x9b");
	expect(text_put_plain, "\xe2\x80\xa8", "\\xe2\\x80\\xa8");
	expect(text_put_plain, "\xe2\x81\xa9", "\\xe2\\x81\\xa9");
}

static void what_is_not_utf8_is_escaped(void **state)
{
	(void)state;
	expect(text_put_plain, "\x80\xff", "\\x80\\xff");
	expect(text_put_plain, "\xe2\x82", "\\xe2\\x82"); /* cut short */
	expect(text_put_plain, "\xc3(", "\\xc3(");
	expect(text_put_plain, "\xe0\x80\xaf", "\\xe0\\x80\\xaf"); /* overlong */
	expect(text_put_plain, "\xed\xa0\x80", "\\xed\\xa0\\x80"); /* a surrogate */
	expect(text_put_plain, "\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80");
}

static void json_and_labels_cannot_be_broken_out_of(void **state)
{
	(void)state;
	expect(text_put_json, "\"\n\\", "\"\\\"\\\\x0a\\\\\"");
	expect(text_put_label, "\"\n\\", "\"\\\"\\\\x0a\\\\\"");
	expect(text_put_json, NULL, "null");
}

static void a_csv_field_is_one_field_and_no_formula(void **state)
{
	(void)state;
	expect(text_put_csv, "", "\"\"");
	expect(text_put_csv, "a,\"\n=", "\"a,\"\"\\x0a=\"");
	expect(text_put_csv, "=1", "\"'=1\"");
	expect(text_put_csv, "@a", "\"'@a\"");
}

static void quantities_have_three_digits(void **state)
{
	struct quantity quantities[] = {
		quantity_of_bytes(0),	 quantity_of_bytes(1000),  quantity_of_bytes(256 << 20),
		quantity_of_events(999), quantity_of_events(9996), quantity_of_events(999600),
	};
	static const char *const texts[] = {
		"0 B", "0.98 KiB", "256 MiB", "999", "10.0 k", "1.00 M"
	};

	(void)state;
	for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); i++)
		assert_string_equal(quantities[i].text, texts[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(printable_text_of_every_length_is_kept),
		cmocka_unit_test(what_could_steer_a_terminal_is_escaped),
		cmocka_unit_test(what_is_not_utf8_is_escaped),
		cmocka_unit_test(json_and_labels_cannot_be_broken_out_of),
		cmocka_unit_test(a_csv_field_is_one_field_and_no_formula),
		cmocka_unit_test(quantities_have_three_digits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
