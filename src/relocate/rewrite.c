#include "relocate/rewrite.h"

#include "base/limits.h"
#include "base/progress.h"
#include "classpath/derived.h"
#include "classpath/index.h"
#include "relocate/class.h"
#include "relocate/names.h"
#include "relocate/resource.h"

#define KIND "rewrites"
/* is_changed, then the fields of JarRewrite in their order */
#define FACTS_TYPE "(bbbssssau)"

typedef struct {
    char *subject;
    char *detail;
} Evidence;

typedef struct {
    Jar *jar;
    const Relocation *relocation;
    Author author;
    JarWriter *writer;
    JarReader *reader;
    bool has_run;
    bool has_manifest;
    bool is_changed;
    bool moves;
    bool was_signed;
    Evidence native;
    Evidence obstacle;
    GArray *concerned;
} Pass;

static void note_evidence(Evidence *evidence, Utf8 subject, Utf8 detail)
{
    if (evidence->subject)
        return;
    evidence->subject = g_utf8_make_valid(subject.data, (gssize)subject.size);
    evidence->detail = g_utf8_make_valid(detail.data, (gssize)detail.size);
}

static Utf8 text_of(GBytes *bytes)
{
    return (Utf8){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

/* NULL if the class stays as it is. One that the JVM could not parse either is left to it. */
static GBytes *rewrite_class(Pass *pass, guint position, Utf8 content)
{
    if (!relocation_may_concern(pass->relocation, content.data, content.size))
        return NULL;
    g_autoptr(ClassFile) file = class_file_parse(content.data, content.size, NULL);
    if (!file)
        return NULL;
    Utf8 name = class_file_class_name(file, file->this_class);
    bool is_moved = relocation_moves_class(pass->relocation, name);
    for (guint i = 0; is_moved && i < file->method_count; i++)
        if (file->methods[i].access & ACC_NATIVE)
            note_evidence(&pass->native, name, class_file_utf8(file, file->methods[i].name_index));

    GBytes *result = NULL;
    g_autoptr(GError) cause = NULL;
    if (!class_relocate(pass->relocation, file, pass->author, &result, &cause))
        note_evidence(&pass->obstacle, name, utf8_of(cause->message));
    if (is_moved ? class_looks_outside(pass->relocation, file)
                 : result || class_uses_remains(pass->relocation, file) ||
                       class_names_moved_class_in_text(pass->relocation, file))
        g_array_append_val(pass->concerned, position);
    return result;
}

static bool rewrite_content(Pass *pass, guint position, const JarReaderEntry *entry,
                            GBytes **result, GError **error)
{
    bool is_class = g_str_has_suffix(entry->name, CLASS_SUFFIX);
    bool lists_classes = resource_is_service_file(entry->name) ||
                         (pass->moves && resource_may_list_classes(entry->name));
    if (!is_class && !(lists_classes && entry->size <= LIMIT_PARSED_ENTRY))
        return true;
    g_autoptr(GBytes) content = jar_reader_read(pass->reader, position, error);
    if (!content)
        return false;
    if (is_class) {
        *result = rewrite_class(pass, position, text_of(content));
    } else {
        GString *text = rename_words(pass->relocation, text_of(content));
        *result = text ? g_string_free_to_bytes(text) : NULL;
    }
    return true;
}

/* Other code may look for a resource too, unless it is the library's and in the library's folders.
 */
static bool keeps_old_name(const Pass *pass, const char *name)
{
    return !g_str_has_suffix(name, CLASS_SUFFIX) && !resource_is_service_file(name) &&
           !(pass->moves && relocation_owns_path(pass->relocation, entry_without_release(name)));
}

static bool add_entry(Pass *pass, guint position, const JarReaderEntry *entry, GError **error)
{
    const char *name = entry->name;
    g_autofree char *new_name = entry_relocate(pass->relocation, name, pass->moves);
    g_autoptr(GBytes) content = NULL;
    if (!rewrite_content(pass, position, entry, &content, error))
        return false;
    pass->is_changed |= content || (new_name && !g_str_has_suffix(name, "/"));
    if (new_name && keeps_old_name(pass, name) &&
        !jar_writer_copy(pass->writer, name, pass->reader, position, error))
        return false;
    name = new_name ? new_name : name;
    if (!content)
        return jar_writer_copy(pass->writer, name, pass->reader, position, error);
    jar_writer_add(pass->writer, name, text_of(content).data, text_of(content).size);
    return true;
}

/* One that cannot be parsed is copied like any other resource, for the JVM to judge. */
static void add_manifest(Pass *pass)
{
    g_autoptr(Manifest) manifest = jar_read_manifest(pass->jar, NULL);
    g_autoptr(GString) text =
        manifest ? resource_relocate_manifest(pass->relocation, manifest) : NULL;
    if (text)
        jar_writer_add(pass->writer, MANIFEST_NAME, text->str, text->len);
    pass->has_manifest = text != NULL;
}

/* These describe the jar's entries as they were. */
static bool is_outdated(const Pass *pass, const char *name)
{
    return (pass->has_manifest && g_ascii_strcasecmp(name, MANIFEST_NAME) == 0) ||
           manifest_is_signature_file(name) ||
           g_ascii_strcasecmp(name, "META-INF/INDEX.LIST") == 0 ||
           (pass->moves && g_str_equal(entry_without_release(name), "module-info.class"));
}

/* False without an error if nothing changes, so that no copy is written. */
static bool run_pass(JarWriter *writer, void *context, GError **error)
{
    Pass *pass = context;
    pass->writer = writer;
    pass->has_run = true;
    const JarIndex *index = jar_index(pass->jar, error);
    pass->reader = index ? jar_reader(pass->jar, error) : NULL;
    if (!pass->reader)
        return false;
    add_manifest(pass);
    for (guint i = 0; i < index->count && !pass->moves; i++)
        pass->moves = relocation_moves_class(
            pass->relocation, entry_class(jar_index_name(index, &index->entries[i])));

    for (guint position = 0; position < jar_reader_count(pass->reader); position++) {
        JarReaderEntry entry;
        if (!jar_reader_entry(pass->reader, position, &entry, error))
            return false;
        pass->was_signed |= manifest_is_signature_file(entry.name);
        if (jar_index_shows(index, entry.name, position) && !is_outdated(pass, entry.name) &&
            !add_entry(pass, position, &entry, error))
            return false;
    }
    progress_add(pass->jar->stamp.size);
    return pass->is_changed;
}

static GVariant *take_text(char **text)
{
    return *text ? g_variant_new_take_string(g_steal_pointer(text)) : g_variant_new_string("");
}

static GVariant *take_facts(Pass *pass)
{
    GVariant *concerned = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, pass->concerned->data,
                                                    pass->concerned->len, sizeof(guint32));
    return g_variant_ref_sink(g_variant_new(
        "(bbb@s@s@s@s@au)", pass->is_changed, pass->moves, pass->was_signed,
        take_text(&pass->native.subject), take_text(&pass->native.detail),
        take_text(&pass->obstacle.subject), take_text(&pass->obstacle.detail), concerned));
}

static JarRewrite *from_facts(GVariant *facts, Jar *jar)
{
    JarRewrite *rewrite = g_new0(JarRewrite, 1);
    gboolean moves;
    gboolean was_signed;
    g_autoptr(GVariant) concerned = NULL;
    g_variant_get_data(facts); /* from here on its parts lie in one block, which it owns */
    g_variant_get(facts, "(bbb&s&s&s&s@au)", NULL, &moves, &was_signed, &rewrite->native_class,
                  &rewrite->native_method, &rewrite->obstacle_class, &rewrite->obstacle,
                  &concerned);
    rewrite->concerned =
        g_variant_get_fixed_array(concerned, &rewrite->concerned_count, sizeof(guint32));
    rewrite->jar = jar;
    rewrite->moves = moves;
    rewrite->was_signed = was_signed;
    rewrite->storage = g_variant_ref(facts);
    return rewrite;
}

JarRewrite *jar_rewrite(Jar *jar, const Relocation *relocation, Author author, GError **error)
{
    Digest key = digest_of_texts(KIND, jar->digest.hex, relocation_digest(relocation)->hex,
                                 author == AUTHOR_JOB ? "job" : "library", NULL);
    g_autoptr(GVariant) facts = cache_get_value(jar->cache, KIND, &key, FACTS_TYPE);
    gboolean is_changed = true;
    if (facts)
        g_variant_get_child(facts, 0, "b", &is_changed);
    if (!is_changed)
        return from_facts(facts, NULL);

    g_autoptr(GArray) concerned = g_array_new(FALSE, FALSE, sizeof(guint32));
    Pass pass = {.jar = jar, .relocation = relocation, .author = author, .concerned = concerned};
    GError *cause = NULL;
    g_autoptr(Jar) result = jar_derive(jar, &key, run_pass, &pass, &cause);
    if (!facts && result && !pass.has_run) {
        /* The cache has kept the jar and lost the facts. */
        g_autoptr(JarWriter) never_finished = jar_writer_new("");
        run_pass(never_finished, &pass, &cause);
    }
    g_autoptr(GVariant) found = take_facts(&pass);
    if (pass.has_run)
        jar_release(jar);
    if (cause) {
        g_propagate_error(error, cause);
        return NULL;
    }
    if (!facts)
        cache_put_value(jar->cache, KIND, &key, found);
    return from_facts(facts ? facts : found, g_steal_pointer(&result));
}

void jar_rewrite_free(JarRewrite *rewrite)
{
    if (!rewrite)
        return;
    jar_free(rewrite->jar);
    g_variant_unref(rewrite->storage);
    g_free(rewrite);
}
