/* Digests, paths, coordinates and parallel work. */
#include "unit.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/parallel.h"
#include "config/coordinates.h"

TEST(a_digest_is_sha_256)
{
    g_autofree char *expected = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "abc", -1);
    Digest found = digest_of_bytes("abc", 3);
    assert_string_equal(found.hex, expected);
}

TEST(a_digest_of_texts_knows_where_each_ends)
{
    Digest one = digest_of_texts("ab", "c", NULL);
    Digest other = digest_of_texts("a", "bc", NULL);
    assert_false(digest_equal(&one, &other));
}

TEST(a_contained_path_cannot_leave_its_folder)
{
    const char *const outside[] = {"", "/a", "..", "../a", "a/..", "a/../../b"};
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++)
        assert_false(path_is_contained(outside[i]));
    assert_true(path_is_contained("..a/b../c"));
}

TEST(coordinates_come_from_a_repositorys_layout)
{
    const char *const cases[][2] = {
        {"/h/.m2/repository/a/b/c/1.0/c-1.0.jar", "a.b:c:1.0"},
        {"/h/.m2/repository/a/c/1.0/c-1.0-linux-x86_64.jar", "a:c:1.0:linux-x86_64"},
        {"/g/modules-2/files-2.1/a.b/c/1.0/0f3a/c-1.0.jar", "a.b:c:1.0"},
        {"/h/repository/my/own/libs/c-1.0.jar", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Coordinates found = coordinates_from_path(cases[i][0]);
        g_autofree char *text = coordinates_format(&found);
        assert_int_equal(g_strcmp0(text, cases[i][1]), 0);
        coordinates_clear(&found);
    }
}

TEST(a_pattern_matches_whole_parts)
{
    Coordinates jar = coordinates_parse("org.text:words:2.1");
    const char *const matching[] = {"org.text:*", "*:words", "org.*:words:2.?", "words", "w*.jar"};
    const char *const other[] = {"org:*", "org.text:word", "org.text:words:2", "word"};
    for (size_t i = 0; i < G_N_ELEMENTS(matching); i++)
        assert_true(coordinates_match(&jar, "words-2.1.jar", matching[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(other); i++)
        assert_false(coordinates_match(&jar, "words-2.1.jar", other[i]));
    assert_false(coordinates_match(&(Coordinates){0}, "words-2.1.jar", "*:*"));
    coordinates_clear(&jar);
}

static bool fail_from_the_fifth(void *item, void *context G_GNUC_UNUSED, GError **error)
{
    int number = GPOINTER_TO_INT(item);
    g_usleep(number == 5 ? 20000 : 0);
    return number < 5 || fail(error, ERROR_INPUT, "%d", number);
}

TEST(parallel_work_reports_the_first_item_that_failed)
{
    g_setenv("JARFERRY_THREADS", "8", TRUE);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (int number = 0; number < 100; number++)
        g_ptr_array_add(items, GINT_TO_POINTER(number));
    g_autoptr(GError) error = NULL;
    assert_false(parallel_each(items, fail_from_the_fifth, NULL, &error));
    assert_string_equal(error->message, "5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_digest_is_sha_256),
        cmocka_unit_test(a_digest_of_texts_knows_where_each_ends),
        cmocka_unit_test(a_contained_path_cannot_leave_its_folder),
        cmocka_unit_test(coordinates_come_from_a_repositorys_layout),
        cmocka_unit_test(a_pattern_matches_whole_parts),
        cmocka_unit_test(parallel_work_reports_the_first_item_that_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
