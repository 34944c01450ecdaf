/* The entries of a jar that are not classes. */
#pragma once

#include "jvm/manifest.h"
#include "relocate/relocation.h"

/* The entry's new name, or NULL: for a class, a service file, a folder or a resource that moves.
 * Any other jar than the library's has only its resources in the library's packages moved. */
char *entry_relocate(const Relocation *relocation, const char *entry_name, bool is_librarys);

bool resource_is_service_file(const char *entry_name);
/* Whether it is the kind of text in which a library lists classes for itself to load. */
bool resource_may_list_classes(const char *entry_name);

/* The manifest without a signature's digests, and with its package sections renamed. */
GString *resource_relocate_manifest(const Relocation *relocation, Manifest *original);
