/* Checks a finished output folder, or anyone's spark.yarn.archive. */
#pragma once

#include "base/cache.h"
#include "package/record.h"

typedef struct {
    GPtrArray *problems; /* texts: any of them fails the verification */
    GPtrArray *warnings;
    guint files; /* that were checked */
} Verification;

Verification *verification_new(void);
void verification_free(Verification *verification);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verification, verification_free)

#define verification_note(list, ...) g_ptr_array_add((list), g_strdup_printf(__VA_ARGS__))

/* Reads every byte, and trusts no cache. */
Verification *verify_folder(const char *folder, const Record *record);
/* Fails only if it could not look. */
Verification *verify_archive(Cache *cache, const char *path, GError **error);
