/* The words that follow `jarferry submit` or `jarferry conf`: DIR, spark-submit's options, and
 * after "--" the application's arguments. */
#pragma once

#include "jvm/properties.h"

typedef struct {
    char *folder;
    char *properties_file;
    char *main_class;
    Properties *conf;     /* --conf, and the flags that stand for a key that jarferry joins */
    Properties *shipped;  /* --jars, --files and --archives, by their keys: on YARN they differ */
    GPtrArray *others;    /* options that pass through, with their values */
    GPtrArray *arguments; /* the application's */
} Flags;

Flags *flags_parse(char *const *words, GError **error);
void flags_free(Flags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flags, flags_free)
