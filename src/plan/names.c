/* The one table of names. A name depends on a jar's own file name and bytes, and never on the order
 * of the class path, so two builds that resolve the same jars make the same archive. */
#include "base/file.h"
#include "base/text.h"
#include "plan/steps.h"

#include <string.h>

enum {
    LONGEST_STEM = 120,
    TELLING_DIGITS = 8
};

static char *safe_stem(const char *file_name)
{
    size_t length = strlen(file_name);
    if (text_has_suffix_in_any_case(file_name, ".jar"))
        length -= strlen(".jar");
    GString *stem = g_string_new(NULL);
    for (size_t i = 0; i < length && stem->len < LONGEST_STEM; i++) {
        char c = file_name[i];
        if (strchr(PATH_SAFE_CHARACTERS, c) && (stem->len > 0 || !strchr(".-", c)))
            g_string_append_c(stem, c);
        else if (stem->len == 0 || stem->str[stem->len - 1] != '_')
            g_string_append_c(stem, '_');
    }
    if (stem->len == 0)
        g_string_append_c(stem, '_');
    return g_string_free(stem, FALSE);
}

/* In lower case, since some file systems ignore case. Returns the count so far. */
static guint count_use(GHashTable *uses, const char *stem, guint more)
{
    char *key = g_ascii_strdown(stem, -1);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, key)) + more;
    g_hash_table_insert(uses, key, GUINT_TO_POINTER(count));
    return count;
}

/* A start-up jar may lie beside Spark's own, at the archive's root. */
static bool meets_spark_jar(const Plan *plan, const PlanItem *item, const char *stem)
{
    for (guint i = 0; item->fate == FATE_STARTUP && plan->spark && i < plan->spark->jars->len;
         i++) {
        g_autofree char *taken = safe_stem(((Jar *)plan->spark->jars->pdata[i])->file_name);
        if (g_ascii_strcasecmp(stem, taken) == 0)
            return true;
    }
    return false;
}

static void name_group(Plan *plan, GHashTable *uses, bool changes_often)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        if (plan_item_ships(item) && item->changes_often == changes_often) {
            item->name = safe_stem(item->jar->file_name);
            count_use(uses, item->name, 1);
            g_ptr_array_add(items, item);
        }
    }
    for (guint i = 0; i < items->len; i++) {
        PlanItem *item = items->pdata[i];
        g_autofree char *stem = item->name;
        const char *digest = plan_item_content(item)->digest.hex;
        int digits = 0;
        if (plan->layout == LAYOUT_JARS)
            digits = DIGEST_NAME_LENGTH;
        else if (count_use(uses, stem, 0) > 1 || meets_spark_jar(plan, item, stem))
            digits = TELLING_DIGITS;
        g_autofree char *unique =
            g_strdup_printf("%s%s%.*s", stem, digits ? "-" : "", digits, digest);
        while (digits && count_use(uses, unique, 1) > 1) {
            g_autofree char *taken = unique;
            unique = g_strconcat(taken, "_", NULL);
        }
        item->name = g_strconcat(unique, ".jar", NULL);
    }
}

/* System.loadLibrary finds a library by its name, so it cannot be given another. */
static bool name_native_libraries(Plan *plan, GError **error)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->items->len; i++) {
        PlanItem *item = plan->items->pdata[i];
        if (item->fate != FATE_NATIVE)
            continue;
        const Jar *jar = item->jar;
        const Jar *other = g_hash_table_lookup(named, jar->file_name);
        if (other)
            return fail(error, ERROR_INPUT,
                        "%s and %s are different native libraries of one name; leave one out",
                        other->origin, jar->origin);
        if (jar->file_name[strspn(jar->file_name, PATH_SAFE_CHARACTERS "+")])
            return fail(error, ERROR_INPUT,
                        "%s: rename it with letters, digits, '.', '_', '+' and '-' only, which "
                        "every node can unpack",
                        jar->origin);
        g_hash_table_insert(named, jar->file_name, (Jar *)jar);
        item->name = g_strdup(jar->file_name);
    }
    return true;
}

bool plan_give_names(Plan *plan, GError **error)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *stem = safe_stem(plan->application.jar->file_name);
    plan->application.name = g_strconcat(stem, ".jar", NULL);
    count_use(uses, stem, 1);
    /* Released jars choose first, so that no module can change the big archive. */
    name_group(plan, uses, false);
    name_group(plan, uses, true);
    return name_native_libraries(plan, error);
}
