/* An output folder as publish, conf and submit see it: its record, and the settings that go with
 * it. A bundle has no jarferry.ini, so the record says where it is to be published. */
#pragma once

#include "base/file.h"
#include "config/store_url.h"
#include "package/record.h"

typedef struct {
    char *folder; /* absolute */
    Record *record;
    Settings *settings;
    Properties *conf; /* the package's [conf], then that of --config and --set */
    StoreUrl *store;  /* NULL when there is none */
    GPtrArray *notes; /* lines for the user */
    Fd lock;
} Release;

Release *release_open(const char *folder, const SettingsSource *source, GError **error);
void release_close(Release *release);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Release, release_close)

void release_note(Release *release, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *release_path(const Release *release, const RecordFile *file);
/* Fails, as ERROR_VERDICT, because the file is not what the record says. */
bool release_reject(const Release *release, const RecordFile *file, GError **error);
/* Reads the file, and rejects it unless it has the record's digest. */
bool release_confirm(const Release *release, const RecordFile *file, GError **error);
