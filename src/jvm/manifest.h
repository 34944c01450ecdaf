/* META-INF/MANIFEST.MF, as java.util.jar.Manifest reads and writes it. */
#pragma once

#include "base/error.h"

#define MANIFEST_NAME "META-INF/MANIFEST.MF"

typedef struct Manifest Manifest;

Manifest *manifest_new(void);
/* An error names the line but not the file. */
Manifest *manifest_parse(const char *text, size_t size, GError **error);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* Attributes of the main section; names match in any letter case. A NULL value removes. */
const char *manifest_get(const Manifest *manifest, const char *name);
void manifest_set(Manifest *manifest, const char *name, const char *value);
bool manifest_is_multi_release(const Manifest *manifest);
/* Whether the jar seals its packages. Adds to `exceptions` the folders whose sections differ. */
bool manifest_seals(const Manifest *manifest, GStrvBuilder *exceptions);

/* Drops the digests that a signature covers, and the sections that held nothing else. */
void manifest_remove_digests(Manifest *manifest);
GString *manifest_format(const Manifest *manifest);

/* Whether an entry is part of a jar's signature: META-INF/X.SF, X.RSA and the like. */
bool manifest_is_signature_file(const char *entry_name);
