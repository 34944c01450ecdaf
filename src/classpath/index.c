/* A Header, the JarEntry array, an open-addressed table of entry numbers plus one, then the names,
 * each ended by a NUL. It is used where it lies in the mapped cache file. */
#include "classpath/index.h"

#include "base/limits.h"
#include "jvm/manifest.h"

#include <libdeflate.h>
#include <string.h>

typedef struct {
    guint32 count;
    guint32 room;       /* for entries: more than count if a name comes twice */
    guint32 slot_count; /* a power of two */
    guint32 is_multi_release;
} Header;

guint32 jar_index_hash(const char *name)
{
    return libdeflate_crc32(0, name, strlen(name));
}

const char *jar_index_name(const JarIndex *index, const JarEntry *entry)
{
    return index->names + entry->name_offset;
}

/* The slot that holds the name, or the empty one where it would go. */
static guint32 slot_for(const JarIndex *index, const char *name, guint32 hash)
{
    guint32 mask = index->slot_count - 1;
    guint32 slot = hash & mask;
    for (; index->slots[slot]; slot = (slot + 1) & mask) {
        const JarEntry *entry = &index->entries[index->slots[slot] - 1];
        if (entry->name_hash == hash && strcmp(jar_index_name(index, entry), name) == 0)
            break;
    }
    return slot;
}

const JarEntry *jar_index_find(const JarIndex *index, const char *name)
{
    guint32 number = index->slots[slot_for(index, name, jar_index_hash(name))];
    return number ? &index->entries[number - 1] : NULL;
}

/* A manifest that Java cannot parse turns nothing on. */
static bool read_multi_release(JarReader *reader, guint position, Header *header, GError **error)
{
    g_autoptr(GBytes) bytes = jar_reader_read(reader, position, error);
    if (!bytes)
        return false;
    g_autoptr(Manifest) manifest =
        manifest_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    header->is_multi_release = manifest && manifest_is_multi_release(manifest);
    return true;
}

static bool is_file(const char *name)
{
    return name && *name && !g_str_has_suffix(name, "/");
}

static JarIndex lay_over(const Header *header)
{
    JarIndex index = {.entries = (const JarEntry *)(header + 1),
                      .count = header->count,
                      .is_multi_release = header->is_multi_release,
                      .slot_count = header->slot_count};
    index.slots = (const guint32 *)(index.entries + header->room);
    index.names = (const char *)(index.slots + index.slot_count);
    return index;
}

static bool fill(Header *header, JarReader *reader, const char *label, GError **error)
{
    JarIndex index = lay_over(header);
    char *names_end = (char *)index.names;
    guint64 expanded = 0;
    bool has_versions = false;
    for (guint position = 0; position < jar_reader_count(reader); position++) {
        JarReaderEntry found;
        if (!jar_reader_entry(reader, position, &found, error))
            return false;
        if (found.size > LIMIT_EXPANDED - expanded || names_end - index.names > G_MAXINT32)
            return fail(error, ERROR_INPUT, "%s: expands past the limit of %d MiB", label,
                        (int)(LIMIT_EXPANDED / MEBIBYTE));
        expanded += found.size;
        if (!is_file(found.name))
            continue;
        has_versions |= g_str_has_prefix(found.name, "META-INF/versions/");

        JarEntry entry = {(guint32)(names_end - index.names), jar_index_hash(found.name), position,
                          found.crc, found.size};
        names_end = g_stpcpy(names_end, found.name) + 1;
        guint32 *number = (guint32 *)&index.slots[slot_for(&index, found.name, entry.name_hash)];
        if (!*number)
            *number = ++header->count;
        /* Of two with one name, Java takes the last. */
        ((JarEntry *)index.entries)[*number - 1] = entry;
    }
    const JarEntry *manifest = has_versions ? jar_index_find(&index, MANIFEST_NAME) : NULL;
    return !manifest || read_multi_release(reader, manifest->position, header, error);
}

/* Measured first and filled in place, since a cloud SDK's index alone is 50 MB. */
GBytes *jar_index_build(JarReader *reader, const char *label, GError **error)
{
    guint32 room = 0;
    size_t size = sizeof(Header);
    for (guint position = 0; position < jar_reader_count(reader); position++) {
        const char *name = jar_reader_name(reader, position);
        room += is_file(name);
        size += is_file(name) ? sizeof(JarEntry) + strlen(name) + 1 : 0;
    }
    guint32 slot_count = 1U << g_bit_storage(room + room / 3);
    size += slot_count * sizeof(guint32);
    g_autofree Header *header = g_malloc0(size);
    *header = (Header){.room = room, .slot_count = slot_count};
    return fill(header, reader, label, error) ? g_bytes_new_take(g_steal_pointer(&header), size)
                                              : NULL;
}

JarIndex *jar_index_new(GBytes *storage)
{
    JarIndex *index = g_new(JarIndex, 1);
    *index = lay_over(g_bytes_get_data(storage, NULL));
    index->storage = g_bytes_ref(storage);
    return index;
}

void jar_index_free(JarIndex *index)
{
    g_bytes_unref(index->storage);
    g_free(index);
}

bool jar_index_shows(const JarIndex *index, const char *name, guint position)
{
    const JarEntry *seen = jar_index_find(index, name);
    return seen ? seen->position == position : *name != '\0';
}
