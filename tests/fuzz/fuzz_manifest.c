/* A manifest that parses is written so that it parses again, to the same text. */
#include "fuzz.h"
#include "jvm/manifest.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Manifest) manifest = manifest_parse((const char *)data, size, &error);
    g_assert_true(!manifest != !error);
    if (!manifest)
        return 0;
    g_autoptr(GStrvBuilder) exceptions = g_strv_builder_new();
    manifest_seals(manifest, exceptions);
    manifest_is_multi_release(manifest);
    manifest_remove_digests(manifest);
    manifest_set(manifest, "Class-Path", "lib/a.jar");

    g_autoptr(GString) text = manifest_format(manifest);
    g_autoptr(Manifest) again = manifest_parse(text->str, text->len, NULL);
    g_assert_nonnull(again);
    g_assert_cmpstr(manifest_get(again, "Class-Path"), ==, "lib/a.jar");
    g_autoptr(GString) second = manifest_format(again);
    g_assert_true(g_string_equal(text, second));
    return 0;
}
