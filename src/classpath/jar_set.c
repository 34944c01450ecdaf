/* The table is open-addressed, with a slot for every entry of every jar. Jars go in in order, so a
 * probe meets the copies of one name in class path order. */
#include "classpath/jar_set.h"

#include "classpath/index.h"

#define KIND "sets"

typedef struct {
    guint32 hash;
    guint32 next; /* the jar's place plus one; 0 in an empty slot */
} Slot;

struct JarSet {
    Cache *cache;
    GPtrArray *jars;
    GBytes *table;
};

JarSet *jar_set_new(Cache *cache, GPtrArray *jars)
{
    JarSet *set = g_new(JarSet, 1);
    *set = (JarSet){cache, g_ptr_array_ref(jars), NULL};
    return set;
}

void jar_set_free(JarSet *set)
{
    if (!set)
        return;
    g_clear_pointer(&set->table, g_bytes_unref);
    g_ptr_array_unref(set->jars);
    g_free(set);
}

static GBytes *build_table(const GPtrArray *jars, GError **error)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Slot));
    for (guint i = 0; i < jars->len; i++) {
        Jar *jar = jars->pdata[i];
        bool was_loaded = jar->index != NULL;
        const JarIndex *index = jar_index(jar, error);
        if (!index)
            return NULL;
        guint start = all->len;
        g_array_set_size(all, start + index->count);
        for (guint e = 0; e < index->count; e++)
            g_array_index(all, Slot, start + e) = (Slot){index->entries[e].name_hash, i + 1};
        if (!was_loaded)
            g_clear_pointer(&jar->index, jar_index_free);
    }

    gsize count = (gsize)1 << g_bit_storage(all->len + all->len / 3);
    Slot *slots = g_new0(Slot, count);
    for (guint i = 0; i < all->len; i++) {
        Slot slot = g_array_index(all, Slot, i);
        gsize at = slot.hash & (count - 1);
        while (slots[at].next)
            at = (at + 1) & (count - 1);
        slots[at] = slot;
    }
    return g_bytes_new_take(slots, count * sizeof *slots);
}

static bool load_table(JarSet *set, GError **error)
{
    Digest key = jars_digest(set->jars);
    set->table = cache_get(set->cache, KIND, &key);
    if (set->table)
        return true;
    set->table = build_table(set->jars, error);
    if (set->table)
        cache_put(set->cache, KIND, &key, g_bytes_get_data(set->table, NULL),
                  g_bytes_get_size(set->table));
    return set->table != NULL;
}

bool jar_set_find(JarSet *set, const char *name, JarHit *hit, GError **error)
{
    if (!set->table && !load_table(set, error))
        return false;
    gsize size;
    const Slot *slots = g_bytes_get_data(set->table, &size);
    gsize mask = size / sizeof *slots - 1;
    guint32 hash = jar_index_hash(name);
    for (gsize at = hash & mask; slots[at].next; at = (at + 1) & mask) {
        if (slots[at].hash != hash || slots[at].next <= hit->next)
            continue;
        Jar *jar = set->jars->pdata[slots[at].next - 1];
        const JarIndex *index = jar_index(jar, error);
        if (!index)
            return false;
        const JarEntry *entry = jar_index_find(index, name);
        if (entry) {
            *hit = (JarHit){jar, entry, slots[at].next};
            return true;
        }
    }
    return false;
}

guint jar_set_count_alike(JarSet *set, const JarEntry *entry, GError **error)
{
    if (!set->table && !load_table(set, error))
        return 0;
    gsize size;
    const Slot *slots = g_bytes_get_data(set->table, &size);
    gsize mask = size / sizeof *slots - 1;
    guint count = 0;
    for (gsize at = entry->name_hash & mask; slots[at].next; at = (at + 1) & mask)
        count += slots[at].hash == entry->name_hash;
    return count;
}
