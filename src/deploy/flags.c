#include "deploy/flags.h"

#include "base/text.h"
#include "config/spark_conf.h"

#include <string.h>

static const struct {
    const char *flag;
    const char *key;
} keyed[] = {
    {"--master", "spark.master"},
    {"--deploy-mode", "spark.submit.deployMode"},
    {"--driver-class-path", "spark.driver.extraClassPath"},
    {"--driver-library-path", "spark.driver.extraLibraryPath"},
    {"--packages", "spark.jars.packages"},
    {"--exclude-packages", "spark.jars.excludes"},
    {"--repositories", "spark.jars.repositories"},
    {"--py-files", "spark.submit.pyFiles"},
};
static const char *const shipping[] = {"--jars", "--files", "--archives", NULL};
/* Every other option of spark-submit takes a value. */
static const char *const switches[] = {
    "--verbose", "-v", "--supervise", "--version", "--load-spark-defaults", NULL};

void flags_free(Flags *flags)
{
    if (!flags)
        return;
    g_free(flags->folder);
    g_free(flags->properties_file);
    g_free(flags->main_class);
    properties_free(flags->conf);
    properties_free(flags->shipped);
    g_ptr_array_unref(flags->others);
    g_ptr_array_unref(flags->arguments);
    g_free(flags);
}

static bool take_conf(Flags *flags, const char *text, GError **error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return fail(error, ERROR_INPUT, "--conf takes KEY=VALUE");
    g_autofree char *key = g_strndup(text, (gsize)(equals - text));
    spark_conf_overrule(flags->conf, key, equals + 1);
    return true;
}

static const char *key_of(const char *flag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keyed); i++)
        if (g_str_equal(flag, keyed[i].flag))
            return keyed[i].key;
    return NULL;
}

/* `named` collects the keyed flags, which count for more than --conf wherever they stand. */
static bool take_option(Flags *flags, Properties *named, const char *flag, const char *value,
                        GError **error)
{
    char **single = g_str_equal(flag, "--class")             ? &flags->main_class
                    : g_str_equal(flag, "--properties-file") ? &flags->properties_file
                                                             : NULL;
    if (g_str_equal(flag, "--conf") || g_str_equal(flag, "-c"))
        return take_conf(flags, value, error);
    if (single) {
        g_free(*single);
        *single = g_strdup(value);
    } else if (key_of(flag)) {
        spark_conf_overrule(named, key_of(flag), value);
    } else if (g_strv_contains(shipping, flag)) {
        g_autofree char *key = g_strconcat("spark.", flag + strlen("--"), NULL);
        spark_conf_append(flags->shipped, key, value);
    } else {
        g_ptr_array_add(flags->others, g_strdup(flag));
        g_ptr_array_add(flags->others, g_strdup(value));
    }
    return true;
}

/* Moves *words to the last word that it used. */
static bool take_word(Flags *flags, Properties *named, char *const **words, GError **error)
{
    const char *word = **words;
    if (word[0] != '-' && flags->folder)
        return fail(error, ERROR_INPUT,
                    "unexpected argument '%s'; the application's arguments go after --", word);
    if (word[0] != '-') {
        flags->folder = g_strdup(word);
        return true;
    }
    if (g_strv_contains(switches, word)) {
        g_ptr_array_add(flags->others, g_strdup(word));
        return true;
    }
    const char *equals = g_str_has_prefix(word, "--") ? strchr(word, '=') : NULL;
    g_autofree char *flag = equals ? g_strndup(word, (gsize)(equals - word)) : g_strdup(word);
    const char *value = equals ? equals + 1 : (*words)[1];
    if (!value || (!equals && g_str_equal(value, "--")))
        return fail(error, ERROR_INPUT, "%s needs a value", flag);
    *words += !equals;
    return take_option(flags, named, flag, value, error);
}

Flags *flags_parse(char *const *words, GError **error)
{
    g_autoptr(Flags) flags = g_new(Flags, 1);
    *flags = (Flags){.conf = properties_new(),
                     .shipped = properties_new(),
                     .others = texts_new(),
                     .arguments = texts_new()};
    g_autoptr(Properties) named = properties_new();
    for (; *words && !g_str_equal(*words, "--"); words++)
        if (!take_word(flags, named, &words, error))
            return NULL;
    for (words += *words != NULL; *words; words++)
        g_ptr_array_add(flags->arguments, g_strdup(*words));
    spark_conf_overrule_all(flags->conf, named);
    if (flags->folder)
        return g_steal_pointer(&flags);
    g_set_error(error, JARFERRY_ERROR, ERROR_INPUT, "name the folder that jarferry pack wrote");
    return NULL;
}
