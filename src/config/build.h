/* What the build says about a job, from the command line or from a shim's file. */
#pragma once

#include "config/coordinates.h"

typedef struct {
    char *path; /* absolute: a jar, a folder, a distribution or any other file */
    Coordinates coordinates;
    bool is_module; /* built by the same build */
} BuildEntry;

typedef struct {
    BuildEntry *application;
    GPtrArray *class_path; /* BuildEntry, in the build's order */
    GPtrArray *provided;   /* BuildEntry */
    /* These may be NULL. */
    char *main_class;
    char *spark_home;
    char *out;
} Build;

Build *build_new(void);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

BuildEntry *build_entry_new(const char *path);
void build_entry_free(BuildEntry *entry);

/* Appends a LIST to entries: a Java class path, or @FILE holding one or one entry a line. */
bool build_add_list(GPtrArray *entries, const char *list, GError **error);
/* Whether a class path of this many entries may have one more. */
bool build_has_room(guint count, GError **error);
