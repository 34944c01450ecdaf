/* A user's build file, held as bytes so that an insertion leaves its encoding, line ends and
 * layout as they are. */
#pragma once

#include "base/error.h"

typedef enum {
    SYNTAX_PLAIN,
    SYNTAX_JVM, /* Groovy, Kotlin, Java and Scala, which agree on comments and quotes */
    SYNTAX_XML,
} Syntax;

typedef struct {
    char *path;
    GString *text; /* empty if there is no such file */
    char *words;   /* the text as first read, with comments turned into spaces */
    char *code;    /* the same, and the insides of strings too */
    char *level;   /* one step of its indentation */
    const char *newline;
} Source;

Source *source_read(const char *path, Syntax syntax, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* False for UTF-16, where ASCII cannot be inserted. */
bool source_is_editable(const Source *source);

/* The pattern's last group, or all that it matched, outside comments. NULL if it does not match. */
char *source_find(const Source *source, const char *pattern);
bool source_has(const Source *source, const char *pattern);

/* Inserts lines before the line of `offset`, `depth` levels deep. A tab in `lines` stands for a
 * level. Where code precedes `offset` on its line, the line is broken there. */
void source_insert(Source *source, size_t offset, const char *lines, int depth);
