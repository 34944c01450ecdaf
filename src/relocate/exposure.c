#include "relocate/exposure.h"

#include "classpath/index.h"
#include "relocate/class.h"
#include "relocate/names.h"

#define KIND "exposures"

enum {
    MOST_ANCESTORS = 256
};

typedef struct {
    bool is_clusters;
    GArray *list; /* Exposure */
} Known;

struct Exposures {
    const Surroundings *surroundings;
    GHashTable *lasting;  /* class name -> Known, leaving the changing jars out of account */
    GHashTable *changing; /* the same, for their classes */
    GStringChunk *texts;
    GBytes *cached;
    bool for_changing;
    bool has_grown;
    guint depth;
    GError *error;
};

static void known_free(void *known)
{
    g_array_unref(((Known *)known)->list);
    g_free(known);
}

static const char *keep(Exposures *all, Utf8 text)
{
    return g_string_chunk_insert_len(all->texts, text.size ? text.data : "", (gssize)text.size);
}

static Known *add_known(Exposures *all, GHashTable *table, const char *name)
{
    Known *known = g_new(Known, 1);
    *known = (Known){false, g_array_new(FALSE, FALSE, sizeof(Exposure))};
    g_hash_table_insert(table, (char *)keep(all, utf8_of(name)), known);
    return known;
}

static void add(Exposures *all, Known *known, const ClassFile *file, ExposureKind kind,
                const ClassMember *member, Utf8 moved)
{
    if (moved.size == 0)
        return;
    Exposure exposure = {kind, keep(all, class_file_class_name(file, file->this_class)),
                         keep(all, class_file_utf8(file, member ? member->name_index : 0)),
                         keep(all, class_file_utf8(file, member ? member->descriptor_index : 0)),
                         keep(all, moved)};
    g_array_append_val(known->list, exposure);
}

static Utf8 moved_in_signature(const Relocation *relocation, const ClassFile *file, guint32 offset)
{
    Attribute signature;
    if (!class_file_find_attribute(file, offset, "Signature", &signature))
        return utf8_of("");
    return signature_first_moved(relocation, class_file_utf8(file, cursor_u16(&signature.content)));
}

static Utf8 moved_in_member(const Relocation *relocation, const ClassFile *file,
                            const ClassMember *member)
{
    Utf8 moved = signature_first_moved(relocation, class_file_utf8(file, member->descriptor_index));
    if (moved.size == 0)
        moved = moved_in_signature(relocation, file, class_member_attributes(member));
    Attribute thrown;
    if (moved.size > 0 ||
        !class_file_find_attribute(file, class_member_attributes(member), "Exceptions", &thrown))
        return moved;
    for (guint left = cursor_u16(&thrown.content); left > 0; left--) {
        Utf8 name = class_file_class_name(file, cursor_u16(&thrown.content));
        if (relocation_moves_class(relocation, name))
            return name;
    }
    return moved;
}

static void add_own(Exposures *all, Known *known, const ClassFile *file)
{
    const Relocation *relocation = all->surroundings->relocation;
    if (!relocation_may_concern(relocation, file->data, file->pool_end))
        return;
    for (guint i = 0; i < file->field_count + file->method_count; i++) {
        const ClassMember *member = class_member_at(file, i);
        if (!(member->access & ACC_PRIVATE))
            add(all, known, file, EXPOSED_MEMBER, member,
                moved_in_member(relocation, file, member));
    }
    add(all, known, file, EXPOSED_SUPERTYPE, NULL,
        moved_in_signature(relocation, file, file->attributes_offset));
    add(all, known, file, EXPOSED_ANNOTATION, NULL, class_first_moved_annotation(relocation, file));
    if (relocation_leaves_behind(relocation, class_file_class_name(file, file->this_class)))
        add(all, known, file, EXPOSED_KIN, NULL, class_first_moved_class(relocation, file));
}

/* NOLINTBEGIN(misc-no-recursion): up the supertypes, to a bounded depth */
static const Known *find_known(Exposures *all, const char *name, bool changing_too);

static void study(Exposures *all, Known *known, const JarHit *hit, bool is_changing)
{
    g_autoptr(GBytes) bytes = jar_read(hit->jar, hit->entry, &all->error);
    g_autoptr(ClassFile) file =
        bytes ? class_file_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL)
              : NULL;
    if (!file || all->depth == MOST_ANCESTORS)
        return;
    if (known->is_clusters)
        add_own(all, known, file);
    all->depth++;
    for (guint i = 0; i <= file->interface_count; i++) {
        Utf8 parent = class_supertype_at(file, i);
        g_autofree char *name = utf8_copy(parent);
        if (relocation_moves_class(all->surroundings->relocation, parent)) {
            add(all, known, file, EXPOSED_SUPERTYPE, NULL,
                known->is_clusters ? parent : utf8_of(""));
            continue;
        }
        const GArray *inherited = find_known(all, name, is_changing)->list;
        /* Interfaces can be inherited along many ways, and a sound class is not its own parent. */
        if (inherited != known->list && known->list->len < G_MAXUINT16)
            g_array_append_vals(known->list, inherited->data, inherited->len);
    }
    all->depth--;
}

static const Known *find_lasting(Exposures *all, const char *name)
{
    Known *known = g_hash_table_lookup(all->lasting, name);
    if (known)
        return known;
    known = add_known(all, all->lasting, name);
    if (g_str_has_prefix(name, "java/") || all->error)
        return known;
    all->has_grown = true;
    const Surroundings *around = all->surroundings;
    g_autofree char *entry_name = g_strconcat(name, CLASS_SUFFIX, NULL);
    JarSet *order[] = {around->cluster, around->released};
    for (guint i = 0; i < 2 && !all->error; i++) {
        JarSet *set = order[i ^ around->user_first];
        JarHit hit = {0};
        if (jar_set_find(set, entry_name, &hit, &all->error)) {
            known->is_clusters = set == around->cluster;
            study(all, known, &hit, false);
            break;
        }
    }
    return known;
}

static const Known *find_known(Exposures *all, const char *name, bool changing_too)
{
    const Known *lasting = find_lasting(all, name);
    const Surroundings *around = all->surroundings;
    if (!changing_too || (lasting->is_clusters && !around->user_first))
        return lasting;
    Known *known = g_hash_table_lookup(all->changing, name);
    g_autofree char *entry_name = known ? NULL : g_strconcat(name, CLASS_SUFFIX, NULL);
    for (guint i = 0; !known && !all->error && i < around->changing->len; i++) {
        JarHit hit = {.jar = around->changing->pdata[i]};
        const JarIndex *index = jar_index(hit.jar, &all->error);
        hit.entry = index ? jar_index_find(index, entry_name) : NULL;
        if (hit.entry) {
            known = add_known(all, all->changing, name);
            study(all, known, &hit, true);
        }
    }
    return known ? known : lasting;
}
/* NOLINTEND(misc-no-recursion) */

bool exposures_cluster_has(Exposures *exposures, Utf8 class_name)
{
    if (exposures->error || utf8_starts_with(class_name, "java/"))
        return false;
    g_autofree char *name = utf8_copy(class_name);
    g_autofree char *entry_name = g_strconcat(name, CLASS_SUFFIX, NULL);
    return jar_set_find(exposures->surroundings->cluster, entry_name, &(JarHit){0},
                        &exposures->error);
}

const GArray *exposures_of(Exposures *exposures, Utf8 class_name, bool *is_clusters)
{
    g_autofree char *name = utf8_copy(class_name);
    const Known *known = find_known(exposures, name, exposures->for_changing);
    if (is_clusters)
        *is_clusters = known->is_clusters;
    return known->list;
}

void exposure_write(const Exposure *exposure, GString *out)
{
    g_string_append_printf(out, "%d%s%c%s%c%s%c%s%c", (int)exposure->kind, exposure->owner, 0,
                           exposure->name, 0, exposure->descriptor, 0, exposure->moved, 0);
}

Exposure exposure_read(const char **at)
{
    Exposure exposure = {.kind = (ExposureKind)(*(*at)++ - '0')};
    const char **texts[] = {&exposure.owner, &exposure.name, &exposure.descriptor, &exposure.moved};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        *texts[i] = *at;
        *at += strlen(*at) + 1;
    }
    return exposure;
}

/* Each class is a letter for its side, its name with a NUL, and its exposures. */
static void load(Exposures *all)
{
    gsize size;
    const char *start = g_bytes_get_data(all->cached, &size);
    for (const char *at = start; at < start + size;) {
        Known *known = add_known(all, all->lasting, at + 1);
        known->is_clusters = *at == 'C';
        for (at += strlen(at) + 1; at < start + size && g_ascii_isdigit(*at);) {
            Exposure exposure = exposure_read(&at);
            g_array_append_val(known->list, exposure);
        }
    }
}

static void save(Exposures *all)
{
    g_autoptr(GString) out = g_string_new(NULL);
    GHashTableIter table;
    g_hash_table_iter_init(&table, all->lasting);
    for (void *name, *value; g_hash_table_iter_next(&table, &name, &value);) {
        const Known *known = value;
        g_string_append_c(out, known->is_clusters ? 'C' : 'J');
        g_string_append_len(out, name, (gssize)strlen(name) + 1);
        for (guint i = 0; i < known->list->len; i++)
            exposure_write(&g_array_index(known->list, Exposure, i), out);
    }
    cache_put(all->surroundings->cache, KIND, &all->surroundings->digest, out->str, out->len);
}

Exposures *exposures_new(const Surroundings *surroundings, bool for_changing)
{
    Exposures *all = g_new0(Exposures, 1);
    all->surroundings = surroundings;
    all->lasting = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, known_free);
    all->changing = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, known_free);
    all->texts = g_string_chunk_new(4096);
    all->for_changing = for_changing;
    all->cached = for_changing ? cache_get(surroundings->cache, KIND, &surroundings->digest) : NULL;
    if (all->cached)
        load(all);
    return all;
}

bool exposures_finish(Exposures *exposures, GError **error)
{
    bool is_sound = !exposures->error;
    if (!is_sound)
        g_propagate_error(error, exposures->error);
    else if (exposures->for_changing && exposures->has_grown)
        save(exposures);
    g_hash_table_unref(exposures->lasting);
    g_hash_table_unref(exposures->changing);
    g_string_chunk_free(exposures->texts);
    g_clear_pointer(&exposures->cached, g_bytes_unref);
    g_free(exposures);
    return is_sound;
}
