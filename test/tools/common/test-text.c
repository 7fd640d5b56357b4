// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* Escaping, JSON, and amounts for people. */
#include "external/common/json.h"
#include "external/common/quantity.h"
#include "external/common/text.h"
#include "unit.h"

static void text_put_json(FILE *out, const char *text)
{
	json_print(out, json_text(text), JSON_C_TO_STRING_PLAIN);
}

static void expect(void (*put)(FILE *out, const char *text), const char *text, const char *expected)
{
	char printed[128] = "";
	FILE *out = fmemopen(printed, sizeof(printed), "w");

	put(out, text);
	fclose(out);
	assert_string_equal(printed, expected);
}

TEST(printable_text_of_every_length_is_kept)
{
	static const char text[] = "a \"\\~ \u00a0 \u20ac \U0010ffff";

	expect(text_put_plain, text, text);
}

TEST(what_could_steer_a_terminal_is_escaped)
{
	expect(text_put_plain, "\t\n\033\177", "\\x09\\x0a\\x1b\\x7f");
	expect(text_put_plain, "\xc2\x9b", "\\xc2\\x9b");
	expect(text_put_plain, "\xe2\x80\xa8", "\\xe2\\x80\\xa8");
	expect(text_put_plain, "\xe2\x81\xa9", "\\xe2\\x81\\xa9");
}

TEST(what_is_not_utf8_is_escaped)
{
	expect(text_put_plain, "\x80\xff", "\\x80\\xff");
	expect(text_put_plain, "\xe2\x82", "\\xe2\\x82"); /* cut short */
	expect(text_put_plain, "\xc3(", "\\xc3(");
	expect(text_put_plain, "\xe0\x80\xaf", "\\xe0\\x80\\xaf"); /* overlong */
	expect(text_put_plain, "\xed\xa0\x80", "\\xed\\xa0\\x80"); /* a surrogate */
	expect(text_put_plain, "\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80");
}

TEST(json_and_labels_cannot_be_broken_out_of)
{
	expect(text_put_json, "\"\n\\", "\"\\\"\\\\x0a\\\\\"\n");
	expect(text_put_label, "\"\n\\", "\"\\\"\\\\x0a\\\\\"");
	expect(text_put_json, NULL, "null\n");
}

TEST(a_csv_field_is_one_field_and_no_formula)
{
	expect(text_put_csv, "", "\"\"");
	expect(text_put_csv, "a,\"\n=", "\"a,\"\"\\x0a=\"");
	expect(text_put_csv, "=1", "\"'=1\"");
	expect(text_put_csv, "@a", "\"'@a\"");
}

TEST(quantities_have_three_digits)
{
	struct quantity quantities[] = {
		quantity_of_bytes(0),	 quantity_of_bytes(1000),  quantity_of_bytes(256 << 20),
		quantity_of_events(999), quantity_of_events(9996), quantity_of_events(999600),
	};
	static const char *const texts[] = {
		"0 B", "0.98 KiB", "256 MiB", "999", "10.0 k", "1.00 M"
	};

	for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); i++)
		assert_string_equal(quantities[i].text, texts[i]);
}

TEST(invisible_characters_are_escaped)
{
	expect(text_put_plain, "\xe2\x80\x8b", "\\xe2\\x80\\x8b"); /* a zero-width space */
	expect(text_put_plain, "\xef\xbb\xbf", "\\xef\\xbb\\xbf"); /* a byte-order mark */
}

static void expect_json(json_object *value, const char *expected)
{
	char printed[128] = "";
	FILE *out = fmemopen(printed, sizeof(printed), "w");

	json_print(out, value, JSON_C_TO_STRING_PLAIN);
	fclose(out);
	assert_string_equal(printed, expected);
}

TEST(json_numbers_keep_their_digits)
{
	expect_json(json_decimal(0.1, 6), "0.100000\n");
	expect_json(json_decimal(1e20, 0), "100000000000000000000\n");
	expect_json(json_unsigned(UINT64_MAX), "18446744073709551615\n");
	expect_json(json_hex(UINT64_MAX), "\"0xffffffffffffffff\"\n");
}

TEST(a_json_array_of_lines_has_one_element_on_each_line)
{
	json_object *lines = json_new_lines(0);

	json_set(json_append(lines, json_new_object()), "event", json_text("a/b/"));
	json_append(lines, NULL);
	expect_json(lines, "[\n{\"event\":\"a/b/\"},\nnull\n]\n");
	expect_json(json_new_lines(2), "[]\n");
}
