/* The format of java.util.Properties, read as UTF-8, as Spark reads its settings. */
#pragma once

#include "base/error.h"

/* Keys keep the order in which they first came. */
typedef struct {
    GPtrArray *keys;
    GHashTable *values;
} Properties;

Properties *properties_new(void);
/* An error, which only a broken \u escape causes, starts with the line number and a colon. */
Properties *properties_parse(const char *text, GError **error);
/* A file that a person saved. Values are trimmed, as Spark trims them. */
Properties *properties_read(const char *path, GError **error);
void properties_free(Properties *properties);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Properties, properties_free)

const char *properties_get(const Properties *properties, const char *key);
/* A NULL value removes the key. */
void properties_set(Properties *properties, const char *key, const char *value);
/* Appends one line a key, which Java reads back as the same texts. */
void properties_format(const Properties *properties, GString *out);
