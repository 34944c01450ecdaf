/* What moves: a set of jar entries, each of which gets the same prefix. It goes by entry and not by
 * package prefix, so a neighbour such as com.google.common.truth stays where it is. */
#pragma once

#include "base/digest.h"
#include "jvm/classfile.h"

#define RELOCATION_PREFIX "jarferry/isolated/"
#define RELOCATION_DOTTED_PREFIX "jarferry.isolated."
#define CLASS_SUFFIX ".class"

typedef struct Relocation Relocation;

/* Sorts entry names into the form that relocation_new takes. They have no multi-release folder. */
GBytes *relocation_pack(GPtrArray *entry_names);
/* Any thread may use the result. */
Relocation *relocation_new(GBytes *packed);
void relocation_free(Relocation *relocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relocation, relocation_free)
const Digest *relocation_digest(const Relocation *relocation);

/* All names have slashes. */
bool relocation_moves_class(const Relocation *relocation, Utf8 name);
bool relocation_moves_package(const Relocation *relocation, Utf8 name);
/* A resource of the library, or any jar's resource in one of its packages. */
bool relocation_moves_resource(const Relocation *relocation, Utf8 path);
/* Whether it lies below the root of a moved class, where only the library would look for it. */
bool relocation_owns_path(const Relocation *relocation, const char *path);
/* Whether a class stays, although the rest of its library moves. */
bool relocation_leaves_behind(const Relocation *relocation, Utf8 class_name);
/* The first moved entry that starts with the text, or NULL. The text must span a library's root. */
const char *relocation_complete(const Relocation *relocation, Utf8 start);
/* A quick test that is false only for a class file that needs no change. */
bool relocation_may_concern(const Relocation *relocation, const void *data, size_t size);

/* The folders that name an entry's library: com/google/common, org/apache/commons/lang3, okio. */
Utf8 entry_library_root(const char *entry_name);
/* False for a short one such as com/example, which names an author. */
bool root_names_one_library(const char *root);
Utf8 entry_package(const char *entry_name);
bool entry_is_below(const char *entry_name, const char *folder);
/* The rest of a name that starts with META-INF/versions/N/; any other name as it is. */
const char *entry_without_release(const char *entry_name);
/* The class that an entry holds; empty for a resource or a module descriptor. */
Utf8 entry_class(const char *entry_name);

static inline Utf8 utf8_of(const char *text)
{
    return (Utf8){text, strlen(text)};
}

static inline bool utf8_starts_with(Utf8 text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

static inline bool utf8_ends_with(Utf8 text, const char *end)
{
    return text.size >= strlen(end) &&
           memcmp(text.data + text.size - strlen(end), end, strlen(end)) == 0;
}

static inline bool utf8_equal(Utf8 a, Utf8 b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline char *utf8_copy(Utf8 text)
{
    return g_strndup(text.size ? text.data : "", text.size);
}
