/* Text files and lists of strings. */
#pragma once

#include "base/error.h"

#define NO_BREAK_SPACE "\xC2\xA0"

/* A UTF-8 file's text, without its byte order mark and with every line ending as '\n'. Any other
 * encoding is an ERROR_INPUT that names the line. */
char *text_read(const char *path, GError **error);

bool text_has_suffix_in_any_case(const char *text, const char *suffix);
/* Removes, in place, one pair of quotes around the whole text. */
char *text_unquote(char *text);
/* The candidate that `typed` is most likely a slip for, or NULL. Candidates end with NULL. */
const char *text_nearest(const char *typed, const char *const *candidates);

/* An array that owns its strings. */
GPtrArray *texts_new(void);
void texts_sort(GPtrArray *texts);
bool texts_contain(const GPtrArray *texts, const char *text);
char *texts_join(const GPtrArray *texts, const char *separator);
/* Adds the pieces of text between any of the separators, trimmed, without the empty ones. */
void texts_add_split(GPtrArray *texts, const char *text, const char *separators);
