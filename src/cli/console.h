/* All that reaches the terminal. Names come from foreign files, so control characters are shown as
 * '?' and never obeyed. */
#pragma once

#include "jvm/properties.h"

#include <jansson.h>

void console_print(const char *text);
void console_print_error(const char *text);
/* Takes the value. */
void console_print_json(json_t *value);
/* JSON for texts that need not be UTF-8, such as paths. */
json_t *console_json_text(const char *text);
json_t *console_json_texts(const GPtrArray *texts);
json_t *console_json_properties(const Properties *properties);

/* If standard error is a terminal, shows the current step there once a second has passed. Printing
 * ends it. */
void console_show_progress(void);
void console_end_progress(void);

/* A word for a shell, quoted only if it has to be. */
char *console_quote(const char *word);
/* Such as "1.2 MB". */
char *console_size(guint64 bytes);
