/* A Header, the JarEntry array, an open-addressed table of entry numbers plus one, then the names,
 * each ended by a NUL. It is used where it lies in the mapped cache file. */
#include "classpath/index.h"

#include "base/limits.h"
#include "jvm/manifest.h"

#include <libdeflate.h>
#include <string.h>

typedef struct {
    guint32 count;
    guint32 slot_count; /* a power of two */
    guint64 is_multi_release;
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

GBytes *jar_index_build(JarReader *reader, const char *label, GError **error)
{
    guint listed = jar_reader_count(reader);
    Header header = {.slot_count = 1U << g_bit_storage(listed + listed / 2)};
    g_autofree JarEntry *entries = g_new0(JarEntry, listed + 1);
    g_autofree guint32 *slots = g_new0(guint32, header.slot_count);
    g_autoptr(GString) names = g_string_new(NULL);
    JarIndex index = {.entries = entries, .slots = slots, .slot_count = header.slot_count};
    guint64 expanded = 0;
    bool has_versions = false;

    for (guint position = 0; position < listed; position++) {
        JarReaderEntry found;
        if (!jar_reader_entry(reader, position, &found, error))
            return NULL;
        if (found.size > LIMIT_EXPANDED - expanded || names->len > G_MAXINT32) {
            g_set_error(error, JARFERRY_ERROR, ERROR_INPUT, "%s: expands past the limit of %d MiB",
                        label, (int)(LIMIT_EXPANDED / MEBIBYTE));
            return NULL;
        }
        expanded += found.size;
        size_t length = strlen(found.name);
        if (length == 0 || found.name[length - 1] == '/')
            continue;
        has_versions |= g_str_has_prefix(found.name, "META-INF/versions/");

        JarEntry entry = {(guint32)names->len, jar_index_hash(found.name), position, found.crc,
                          found.size};
        index.names = g_string_append_len(names, found.name, (gssize)length + 1)->str;
        guint32 *number = &slots[slot_for(&index, found.name, entry.name_hash)];
        if (!*number)
            *number = ++header.count;
        entries[*number - 1] = entry; /* of two with one name, Java takes the last */
    }
    const JarEntry *manifest = has_versions ? jar_index_find(&index, MANIFEST_NAME) : NULL;
    if (manifest && !read_multi_release(reader, manifest->position, &header, error))
        return NULL;

    gssize entries_size = (gssize)(header.count * sizeof *entries);
    gssize slots_size = (gssize)(header.slot_count * sizeof *slots);
    GString *all = g_string_sized_new(sizeof header + entries_size + slots_size + names->len);
    g_string_append_len(all, (const char *)&header, sizeof header);
    g_string_append_len(all, (const char *)entries, entries_size);
    g_string_append_len(all, (const char *)slots, slots_size);
    g_string_append_len(all, names->str, (gssize)names->len);
    return g_string_free_to_bytes(all);
}

JarIndex *jar_index_new(GBytes *storage)
{
    const Header *header = g_bytes_get_data(storage, NULL);
    JarIndex *index = g_new(JarIndex, 1);
    index->storage = g_bytes_ref(storage);
    index->count = header->count;
    index->slot_count = header->slot_count;
    index->is_multi_release = header->is_multi_release;
    index->entries = (const JarEntry *)(header + 1);
    index->slots = (const guint32 *)(index->entries + index->count);
    index->names = (const char *)(index->slots + index->slot_count);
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
