/* A class file is rewritten to one that still parses and has no old name left, or is refused with a
 * message. Any other input serves as a Scala signature and as a text file. */
#include "fuzz.h"
#include "relocate/class.h"
#include "relocate/names.h"
#include "relocate/pickle.h"
#include "relocate/resource.h"

static const Relocation *seed_relocation(void)
{
    static const char *const entries[] = {"seed/Seed.class",
                                          "seed/Seed$Point.class",
                                          "seed/Seed$Kind.class",
                                          "seed/data/a.txt",
                                          "Bare.class",
                                          "seed/inner/\xf0\x9f\x98\x80.class",
                                          "bare.txt"};
    static Relocation *relocation;
    if (!relocation) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
            g_ptr_array_add(names, (char *)entries[i]);
        g_autoptr(GBytes) packed = relocation_pack(names);
        relocation = relocation_new(packed);
    }
    return relocation;
}

static void check_class(const Relocation *relocation, const ClassFile *file, Author author)
{
    g_autoptr(GBytes) result = NULL;
    g_autoptr(GError) error = NULL;
    bool is_done = class_relocate(relocation, file, author, &result, &error);
    g_assert_true(is_done == !error);
    if (!result)
        return;
    g_autoptr(ClassFile) again =
        class_file_parse(g_bytes_get_data(result, NULL), g_bytes_get_size(result), &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->method_count, ==, file->method_count);
    for (guint i = 1; i < again->pool_count; i++)
        g_assert_false(relocation_moves_class(relocation, class_file_class_name(again, i)));
}

static void check_text(const Relocation *relocation, Utf8 text)
{
    g_autoptr(GString) pickle = pickle_relocate(relocation, text);
    g_assert_true(!pickle || strlen(pickle->str) == pickle->len);
    g_autoptr(GString) words = rename_words(relocation, text);
    g_autoptr(GString) again =
        words ? rename_words(relocation, (Utf8){words->str, words->len}) : NULL;
    g_assert_null(again);
    g_autofree char *name = utf8_copy(text);
    g_free(entry_relocate(relocation, name, true));
    g_autoptr(GString) literal = rename_literal(relocation, utf8_of(name), true);
    g_assert_true(!literal || literal->len > strlen(name));
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    const Relocation *relocation = seed_relocation();
    g_autoptr(ClassFile) file = class_file_parse(data, size, NULL);
    if (file) {
        check_class(relocation, file, size % 2 ? AUTHOR_JOB : AUTHOR_LIBRARY);
        class_first_moved_annotation(relocation, file);
        class_names_moved_class_in_text(relocation, file);
    } else {
        check_text(relocation, (Utf8){(const char *)data, size});
    }
    return 0;
}
