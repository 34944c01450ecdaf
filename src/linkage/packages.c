/* Within one loader, the classes of a package must all have the same signers, and a sealed package
 * must come from one jar. A fat jar hides both by dropping signatures and manifests; jars that ship
 * as they are do not. */
#include "base/text.h"
#include "classpath/index.h"
#include "jvm/names.h"
#include "jvm/signature.h"
#include "linkage/findings.h"

#define KIND "seals"

typedef struct {
    const char *name; /* a class's, in the graph */
    size_t package_size;
    JarNumber jar;
    bool is_weak;
    NodeId node;
} Loaded;

/* The thin jar is never signed. */
static char *read_signers(Sources *sources, JarNumber number, GError **error)
{
    const JarIndex *index = jar_index(sources_jar(sources, number), error);
    g_autoptr(GPtrArray) signers = texts_new();
    for (guint i = 0; index && number != JAR_APPLICATION && i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (!manifest_is_signature_file(name))
            continue;
        g_autoptr(GBytes) block = sources_read_entry(sources, number, name, error);
        if (!block)
            return NULL;
        Digest signer;
        if (signature_signer(block, &signer) && !texts_contain(signers, signer.hex))
            g_ptr_array_add(signers, g_strdup(signer.hex));
    }
    texts_sort(signers);
    return index ? texts_join(signers, " ") : NULL;
}

typedef struct {
    char *signers;
    gboolean is_sealed;
} Guard;

static void guard_clear(Guard *guard)
{
    g_free(guard->signers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guard, guard_clear)

/* The cache holds the signers, whether the main section seals, and the sections that differ. */
static GVariant *read_guards(Sources *sources, JarNumber number, GError **error)
{
    Jar *jar = sources_jar(sources, number);
    Digest key = digest_of_texts(jar->digest.hex, number == JAR_APPLICATION ? "thin" : "", NULL);
    GVariant *guards = cache_get_value(jar->cache, KIND, &key, "(sbaay)");
    g_autofree char *signers = guards ? NULL : read_signers(sources, number, error);
    if (!signers)
        return guards;
    g_autoptr(GBytes) text = sources_read_entry(sources, number, MANIFEST_NAME, NULL);
    g_autoptr(Manifest) manifest =
        text ? manifest_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), NULL) : NULL;
    sources_rest(sources, number);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool is_sealed = manifest && manifest_seals(manifest, builder);
    g_auto(GStrv) exceptions = g_strv_builder_end(builder);
    guards = g_variant_ref_sink(g_variant_new("(sb^aay)", signers, is_sealed, exceptions));
    cache_put_value(jar->cache, KIND, &key, guards);
    return guards;
}

static Guard guard_of(World *world, const Loaded *class)
{
    Guard guard = {0};
    g_autoptr(GVariant) guards =
        world->error ? NULL : read_guards(world->sources, class->jar, &world->error);
    if (!guards)
        return guard;
    g_auto(GStrv) exceptions = NULL;
    g_variant_get(guards, "(sb^aay)", &guard.signers, &guard.is_sealed, &exceptions);
    g_autofree char *folder = g_strndup(class->name, class->package_size + 1);
    guard.is_sealed ^= g_strv_contains((const char *const *)exceptions, folder);
    return guard;
}

static bool check_pair(Verdict *verdict, const Walk *walk, const Loaded *first,
                       const Loaded *second)
{
    World *world = walk->world;
    g_auto(Guard) a = guard_of(world, first);
    g_auto(Guard) b = guard_of(world, second);
    bool is_sealed = first->package_size && (a.is_sealed || b.is_sealed);
    if (!a.signers || !b.signers || (!is_sealed && g_str_equal(a.signers, b.signers)))
        return false;
    Jar *one = sources_jar(world->sources, first->jar);
    Jar *other = sources_jar(world->sources, second->jar);
    g_autofree char *folder = g_strndup(first->name, first->package_size);
    g_autofree char *package = java_class_name(folder);
    g_autofree char *cause =
        is_sealed ? g_strdup_printf("%s seals it", (a.is_sealed ? one : other)->file_name)
                  : g_strdup("they do not have the same signers");
    Finding *finding =
        finding_add(verdict, FINDING_SPLIT_PACKAGE, !first->is_weak && !second->is_weak, package,
                    g_strdup_printf("The package %s loads from both %s and %s, and %s.", package,
                                    one->file_name, other->file_name, cause));
    finding->thrown = "SecurityException";
    finding->class_name = g_strdelimit(java_class_name(second->name), ".", '/');
    finding->winner = other;
    finding->expected = one;
    finding->site_count = 1;
    finding->fix = g_strdup("Keep one of the two jars, use releases that belong together, or move "
                            "your class to a package of its own.");
    finding_trace(finding, walk, second->node);
    return true;
}

typedef struct {
    const Encounter *first;
    JarNumber jar;
    GHashTable *jars; /* the others that were compared with it */
    bool is_reported;
} Package;

static void package_free(void *package)
{
    g_clear_pointer(&((Package *)package)->jars, g_hash_table_unref);
    g_free(package);
}

static Loaded loaded_of(const Graph *graph, const Encounter *load)
{
    Step step = step_of(graph, load->node);
    const char *name = name_node_text(graph, step.name);
    const char *slash = strrchr(name, '/');
    return (Loaded){name, slash ? (size_t)(slash - name) : 0, (JarNumber)step.detail, load->is_weak,
                    load->node};
}

void verdict_add_split_packages(Verdict *verdict, const Walk *walk)
{
    const Graph *graph = walk->world->graph;
    g_autoptr(GHashTable) packages = g_hash_table_new_full(NULL, NULL, NULL, package_free);
    for (guint i = 0; i < walk->loads->len; i++) {
        const Encounter *load = &g_array_index(walk->loads, Encounter, i);
        guint64 detail = step_of(graph, load->node).detail;
        JarNumber jar = (JarNumber)detail;
        void *key = GSIZE_TO_POINTER(detail >> 16);
        Package *package = g_hash_table_lookup(packages, key);
        if (!package) {
            package = g_new(Package, 1);
            *package = (Package){.first = load, .jar = jar};
            g_hash_table_insert(packages, key, package);
        }
        if (package->jar == jar || package->is_reported)
            continue;
        if (!package->jars)
            package->jars = g_hash_table_new(NULL, NULL);
        if (g_hash_table_add(package->jars, GUINT_TO_POINTER(jar))) {
            Loaded first = loaded_of(graph, package->first);
            Loaded class = loaded_of(graph, load);
            package->is_reported = check_pair(verdict, walk, &first, &class);
        }
    }
}
