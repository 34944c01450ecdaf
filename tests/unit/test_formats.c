/* Manifests and properties. */
#include "unit.h"

#include "jvm/manifest.h"
#include "jvm/properties.h"

#include <string.h>

static Manifest *parse(const char *text, GError **error)
{
    return manifest_parse(text, strlen(text), error);
}

TEST(a_manifest_joins_lines_with_any_ending)
{
    g_autoptr(Manifest) manifest =
        parse("main-class: a.\r\n B\rTitle: x\n y\n\nName: a/\nTitle: other\n", NULL);
    assert_string_equal(manifest_get(manifest, "Main-Class"), "a.B");
    assert_string_equal(manifest_get(manifest, "Title"), "xy");
}

TEST(a_manifest_error_names_the_line)
{
    g_autoptr(GError) error = NULL;
    assert_null(parse("A: b\nno colon\n", &error));
    assert_non_null(strstr(error->message, "line 2"));
}

TEST(removing_digests_keeps_other_attributes)
{
    g_autoptr(Manifest) manifest = parse("A: b\n\nName: x.class\nSHA-256-Digest: 0\n\n"
                                         "Name: p/\nSealed: true\nSHA1-Digest: 0\n\n",
                                         NULL);
    manifest_remove_digests(manifest);
    g_autoptr(GString) text = manifest_format(manifest);
    assert_null(strstr(text->str, "Digest"));
    assert_null(strstr(text->str, "x.class"));
    assert_non_null(strstr(text->str, "Name: p/\r\nSealed: true\r\n"));
}

TEST(any_manifest_value_stays_one_value_on_short_lines)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        g_autofree char *value = random_text(chance);
        g_autoptr(Manifest) manifest = manifest_new();
        manifest_set(manifest, "Title", value);
        manifest_set(manifest, "Last", "end");
        g_autoptr(GString) text = manifest_format(manifest);

        g_auto(GStrv) lines = g_strsplit(text->str, "\r\n", -1);
        for (char **line = lines; *line; line++)
            assert_true(strlen(*line) <= 72 && g_utf8_validate(*line, -1, NULL));
        g_autoptr(Manifest) again = parse(text->str, NULL);
        assert_string_equal(manifest_get(again, "Title"), g_strdelimit(value, "\r\n", ' '));
        assert_string_equal(manifest_get(again, "Last"), "end");
    }
}

TEST(properties_follow_javas_rules)
{
    g_autoptr(Properties) read = properties_parse(
        "! a comment \\\n  a = 1\nb:2\nc \t 3\nd=x\\\n   y\ne\\ f=\\u00e9\\t\\\\\ng\na=last", NULL);
    const char *const expected[][2] = {{"a", "last"}, {"b", "2"},       {"c", "3"},
                                       {"d", "xy"},   {"e f", "é\t\\"}, {"g", ""}};
    assert_int_equal(read->keys->len, G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(properties_get(read, expected[i][0]), expected[i][1]);
}

TEST(any_property_is_read_back_as_written)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);
    for (int round = 0; round < 500; round++) {
        g_autofree char *tail = random_text(chance);
        g_autofree char *key = g_strconcat("k", tail, NULL);
        g_autofree char *value = random_text(chance);
        g_autoptr(Properties) written = properties_new();
        properties_set(written, key, value);
        g_autoptr(GString) text = g_string_new(NULL);
        properties_format(written, text);

        g_autoptr(Properties) read = properties_parse(text->str, NULL);
        assert_int_equal(read->keys->len, 1);
        assert_string_equal(properties_get(read, key), value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_manifest_joins_lines_with_any_ending),
        cmocka_unit_test(a_manifest_error_names_the_line),
        cmocka_unit_test(removing_digests_keeps_other_attributes),
        cmocka_unit_test(any_manifest_value_stays_one_value_on_short_lines),
        cmocka_unit_test(properties_follow_javas_rules),
        cmocka_unit_test(any_property_is_read_back_as_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
