/* All that `init` will change, gathered first so that a failure to understand one file leaves every
 * file as it was. */
#pragma once

#include "adopt/source.h"

typedef struct {
    char *path;
    char *text;
    char *summary; /* NULL for a file that another edit's summary covers */
    bool is_new;
} Edit;

/* What the user has to insert by hand. */
typedef struct {
    char *path;
    char *reason;
    char *lines;
} Paste;

typedef struct {
    GPtrArray *edits;    /* Edit */
    GPtrArray *pastes;   /* Paste */
    GPtrArray *notes;    /* advice */
    GPtrArray *commands; /* what to run next */
    char *main_class;    /* from a fat-jar plugin's settings, or NULL */
} Adoption;

Adoption *adoption_new(void);
void adoption_free(Adoption *adoption);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Adoption, adoption_free)

/* Plans to give a file this text, unless it has it but for line ends. */
void adoption_write(Adoption *adoption, const char *path, const char *text, const char *summary);
/* Plans to save an edited source or, if that may not be written, asks for the lines to be pasted.
 */
void adoption_save(Adoption *adoption, const Source *source, const char *lines,
                   const char *summary);
void adoption_paste(Adoption *adoption, const char *path, const char *lines, const char *reason);
void adoption_note(Adoption *adoption, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool adoption_apply(const Adoption *adoption, GError **error);
