#include "relocate/crossing.h"

#include "base/parallel.h"
#include "relocate/class.h"
#include "relocate/names.h"
#include "relocate/purpose.h"

#define KIND "crossings"

typedef struct {
    const Relocation *relocation;
    Exposures *exposures;
    GMutex *turn;
    bool is_jobs_own;
    const ClassFile *file;
    Utf8 name;
    GString *out;
    CrossingKind text_kind; /* of the string being read */
} Scan;

static void add(const Scan *scan, CrossingKind kind, const Exposure *exposure)
{
    g_string_append_printf(scan->out, "%d%.*s%c", (int)kind, (int)scan->name.size, scan->name.data,
                           0);
    exposure_write(exposure, scan->out);
}

bool crossings_next(GBytes *crossings, gsize *offset, Crossing *crossing)
{
    gsize size;
    const char *start = g_bytes_get_data(crossings, &size);
    if (*offset == size)
        return false;
    const char *at = start + *offset;
    crossing->kind = (CrossingKind)(*at - '0');
    crossing->user = at + 1;
    at += strlen(at) + 1;
    crossing->exposure = exposure_read(&at);
    *offset = (gsize)(at - start);
    return true;
}

/* Adds the first exposure of a kind that a class has, or for a member the one that matches. */
static void check(const Scan *scan, CrossingKind kind, ExposureKind wanted, MemberReference target)
{
    if (target.owner.size == 0 || utf8_starts_with(target.owner, "java/") ||
        utf8_starts_with(target.owner, "[") ||
        relocation_moves_class(scan->relocation, target.owner))
        return;
    const GArray *list = exposures_of(scan->exposures, target.owner, NULL);
    for (guint i = 0; i < list->len; i++) {
        const Exposure *each = &g_array_index(list, Exposure, i);
        if (each->kind == wanted &&
            (wanted != EXPOSED_MEMBER ||
             (utf8_is(target.name, each->name) && utf8_is(target.descriptor, each->descriptor)))) {
            add(scan, kind, each);
            return;
        }
    }
}

static void check_supertypes_of(Utf8 class_name, void *context)
{
    const Scan *scan = context;
    if (scan->is_jobs_own || exposures_cluster_has(scan->exposures, class_name))
        check(scan, CROSSING_USE, EXPOSED_SUPERTYPE, (MemberReference){.owner = class_name});
}

/* Following every call of every dependency up its owner's supertypes would mean reading them all. A
 * call between two of their classes is followed only if its descriptor has a moved type. */
static bool is_followed(const Scan *scan, MemberReference reference)
{
    return scan->is_jobs_own || utf8_equal(reference.owner, scan->name) ||
           signature_first_moved(scan->relocation, reference.descriptor).size > 0 ||
           exposures_cluster_has(scan->exposures, reference.owner);
}

static void check_references(Scan *scan)
{
    const ClassFile *file = scan->file;
    for (guint i = 1; i < file->pool_count; i++) {
        ConstantTag tag = class_file_tag(file, i);
        if (tag < CONSTANT_FIELD || tag > CONSTANT_INTERFACE_METHOD)
            continue;
        MemberReference reference = class_file_reference(file, i);
        if (!is_followed(scan, reference))
            continue;
        check(scan, CROSSING_USE, EXPOSED_MEMBER, reference);
        check_supertypes_of(reference.owner, scan);
        check(scan, CROSSING_USE, EXPOSED_KIN, reference);
        descriptor_each_class(reference.descriptor, check_supertypes_of, scan);
    }
}

static void check_inheritance(const Scan *scan)
{
    const ClassFile *file = scan->file;
    for (guint i = 0; i <= file->interface_count; i++) {
        MemberReference target = {.owner = class_supertype_at(file, i)};
        if (utf8_starts_with(target.owner, "java/") ||
            relocation_moves_class(scan->relocation, target.owner) ||
            exposures_of(scan->exposures, target.owner, NULL)->len == 0)
            continue;
        check(scan, CROSSING_USE, EXPOSED_SUPERTYPE, target);
        if (class_first_moved_annotation(scan->relocation, file).size > 0)
            check(scan, CROSSING_USE, EXPOSED_ANNOTATION, target);
        for (guint m = 0; m < file->method_count; m++) {
            target.name = class_file_utf8(file, file->methods[m].name_index);
            target.descriptor = class_file_utf8(file, file->methods[m].descriptor_index);
            if (!utf8_starts_with(target.name, "<"))
                check(scan, CROSSING_OVERRIDE, EXPOSED_MEMBER, target);
        }
    }
}

static void note_word(Utf8 word, void *context)
{
    const Scan *scan = context;
    g_autofree char *name = g_strdelimit(utf8_copy(word), ".", '/');
    bool is_clusters = false;
    if (scan->text_kind == CROSSING_SETTING)
        exposures_of(scan->exposures, utf8_of(name), &is_clusters);
    /* Where Spark has the class, the name meant Spark's copy before too. */
    CrossingKind kind = is_clusters ? CROSSING_TEXT : scan->text_kind;
    if (kind == CROSSING_SETTING || scan->is_jobs_own)
        add(scan, kind, &(Exposure){EXPOSED_MEMBER, "", "", "", name});
}

static void check_strings(Scan *scan, const ClassMember *method)
{
    const ClassFile *file = scan->file;
    Code code;
    if (!code_of_method(file, method, &code))
        return;
    for (Instruction each = {0}, previous = {0}; code_next(&code, &each); previous = each) {
        if (class_file_tag(file, each.constant) != CONSTANT_STRING)
            continue;
        Purpose purpose = string_purpose(file, &code, previous, each);
        scan->text_kind = purpose == PURPOSE_SETTING ? CROSSING_SETTING : CROSSING_TEXT;
        if (purpose != PURPOSE_LOOKUP)
            words_each_moved(scan->relocation,
                             class_file_utf8(file, class_file_operand(file, each.constant, 0)),
                             note_word, scan);
    }
}

static void check_class(Scan *scan, const ClassFile *file)
{
    scan->file = file;
    scan->name = class_file_class_name(file, file->this_class);
    check_references(scan);
    check_inheritance(scan);
    if (relocation_moves_class(scan->relocation, scan->name) ||
        !class_names_moved_class_in_text(scan->relocation, file))
        return;
    for (guint i = 0; i < file->method_count; i++)
        check_strings(scan, &file->methods[i]);
}

/* Classes are inflated side by side and checked in turn. As a check may read any jar, each task has
 * a reader of its own. */
static bool scan_jar(void *item, void *context, GError **error)
{
    const CrossingSearch *search = item;
    Scan scan = *(const Scan *)context;
    g_autoptr(GString) out = scan.out = g_string_new(NULL);
    const Jar *jar = search->jar;
    g_autoptr(JarReader) reader = jar_reader_open(jar->path, jar->origin, error);
    if (!reader || !stamp_confirm(jar->path, &jar->stamp, error))
        return false;
    for (gsize i = 0; i < search->rewrite->concerned_count; i++) {
        g_autoptr(GBytes) bytes = jar_reader_read(reader, search->rewrite->concerned[i], error);
        if (!bytes)
            return false;
        g_autoptr(ClassFile) file =
            class_file_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
        g_mutex_lock(scan.turn);
        if (file)
            check_class(&scan, file);
        g_mutex_unlock(scan.turn);
    }
    *search->crossings = g_string_free_to_bytes(g_steal_pointer(&out));
    return true;
}

static Digest cache_key(const Surroundings *around, bool for_changing, const CrossingSearch *search)
{
    return digest_of_texts(search->jar->digest.hex, around->digest.hex,
                           for_changing ? jars_digest(around->changing).hex : "", NULL);
}

bool crossings_find(const Surroundings *surroundings, bool for_changing, GArray *searches,
                    GError **error)
{
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    for (guint i = 0; i < searches->len; i++) {
        CrossingSearch *search = &g_array_index(searches, CrossingSearch, i);
        Digest key = cache_key(surroundings, for_changing, search);
        *search->crossings = cache_get(surroundings->cache, KIND, &key);
        if (!*search->crossings)
            g_ptr_array_add(unknown, search);
    }
    if (unknown->len == 0)
        return true;

    static GMutex turn;
    Scan scan = {.relocation = surroundings->relocation,
                 .exposures = exposures_new(surroundings, for_changing),
                 .turn = &turn,
                 .is_jobs_own = for_changing};
    bool is_read = parallel_each(unknown, scan_jar, &scan, error);
    if (!exposures_finish(scan.exposures, is_read ? error : NULL) || !is_read)
        return false;
    for (guint i = 0; i < unknown->len; i++) {
        const CrossingSearch *search = unknown->pdata[i];
        Digest key = cache_key(surroundings, for_changing, search);
        cache_put(surroundings->cache, KIND, &key, g_bytes_get_data(*search->crossings, NULL),
                  g_bytes_get_size(*search->crossings));
    }
    return true;
}
