/* cmocka, after the headers that it needs. */
#pragma once

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* base/error.h has its own. */
#undef fail

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

/* Up to 200 characters, most of them ones that some format treats specially. */
static inline char *random_text(GRand *chance)
{
    static const char *const pieces[] = {"a", "Z", " ",  "\t", "\\", "\n", "\r", "=",  ":",
                                         "#", "!", "\f", "u",  "0",  "é",  "数", "😀", "\\u0041"};
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(chance, 0, 200); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(chance, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}
