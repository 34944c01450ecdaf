/* Properties that parse are written so that they read back as the same keys and values. */
#include "fuzz.h"
#include "jvm/properties.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(Properties) properties = properties_parse(text, NULL);
    if (!properties)
        return 0;
    g_autoptr(GString) written = g_string_new(NULL);
    properties_format(properties, written);
    g_autoptr(Properties) again = properties_parse(written->str, NULL);
    g_assert_nonnull(again);
    g_assert_cmpuint(again->keys->len, ==, properties->keys->len);
    for (guint i = 0; i < properties->keys->len; i++) {
        const char *key = properties->keys->pdata[i];
        g_assert_cmpstr(properties_get(again, key), ==, properties_get(properties, key));
    }
    return 0;
}
