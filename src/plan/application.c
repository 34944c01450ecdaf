#include "base/text.h"
#include "classpath/index.h"
#include "classpath/inspect.h"
#include "jvm/classfile.h"
#include "plan/steps.h"

#define KIND "applications"
#define MAIN_CONSTANT "\1\0\4main" /* the name, as a constant pool holds it */

enum {
    MAINS_NAMED = 3
};

static bool check_layout(Plan *plan, const JarIndex *index, const Manifest *manifest,
                         GError **error)
{
    const char *origin = plan->application.jar->origin;
    bool is_signed = false;
    for (guint i = 0; i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        is_signed |= manifest_is_signature_file(name);
        if (g_str_has_prefix(name, "BOOT-INF/classes/") ||
            g_str_has_prefix(name, "WEB-INF/classes/") || g_str_has_prefix(name, "BOOT-INF/lib/"))
            return fail(error, ERROR_INPUT,
                        "%s: entry %s is in a framework's nested layout, where Spark cannot load "
                        "it; pack the plain jar instead (Spring Boot keeps it as *-plain.jar with "
                        "Gradle and *.jar.original with Maven)",
                        origin, name);
    }
    if (manifest_get(manifest, "Rsrc-Main-Class") || manifest_get(manifest, "One-Jar-Main-Class"))
        return fail(error, ERROR_INPUT,
                    "%s: a launcher for nested jars, which Spark cannot load; pack the plain jar, "
                    "with its dependencies on --class-path",
                    origin);
    if (is_signed)
        plan_note(plan,
                  "The application jar's signature is removed, because its manifest changes.");
    return true;
}

static bool scan(Jar *jar, const JarIndex *index, GPtrArray *mains, GError **error)
{
    for (guint i = 0; i < index->count; i++) {
        const JarEntry *entry = &index->entries[i];
        const char *name = jar_index_name(index, entry);
        if (!g_str_has_suffix(name, ".class") || g_str_has_prefix(name, "META-INF/"))
            continue;
        g_autoptr(GBytes) bytes = jar_read(jar, entry, error);
        if (!bytes)
            return false;
        if (!memmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), MAIN_CONSTANT,
                    sizeof MAIN_CONSTANT - 1))
            continue;
        g_autoptr(ClassFile) file =
            class_file_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
        if (file && class_file_has_main(file) && g_utf8_validate(name, -1, NULL))
            g_ptr_array_add(
                mains, g_strdelimit(g_strndup(name, strlen(name) - strlen(".class")), "/", '.'));
    }
    return true;
}

static GPtrArray *find_mains(Jar *jar, const JarIndex *index, GError **error)
{
    g_autoptr(GPtrArray) mains = texts_new();
    g_autoptr(GVariant) known = cache_get_value(jar->cache, KIND, &jar->digest, "s");
    if (known) {
        texts_add_split(mains, g_variant_get_string(known, NULL), "/");
        return g_steal_pointer(&mains);
    }
    /* The thin jar copies the entries unseen, so they are checked here. */
    if (!jar_inspect(jar, true, error) || !scan(jar, index, mains, error))
        return NULL;
    texts_sort(mains);
    cache_put_value(jar->cache, KIND, &jar->digest,
                    g_variant_new_take_string(texts_join(mains, "/")));
    return g_steal_pointer(&mains);
}

static char *first_set(const char *a, const char *b, const char *c)
{
    const char *choice = a && *a ? a : b && *b ? b : c && *c ? c : NULL;
    return choice ? g_strstrip(g_utf8_make_valid(choice, -1)) : NULL;
}

static void note_many_mains(Plan *plan, GPtrArray *mains)
{
    guint count = mains->len;
    g_ptr_array_set_size(mains, (int)MIN(count, MAINS_NAMED));
    g_autofree char *names = texts_join(mains, ", ");
    plan_note(plan, "No Main-Class: %u classes have a main (%s%s), so submit with --class.", count,
              names, count > MAINS_NAMED ? ", ..." : "");
}

bool plan_study_application(Plan *plan, const Build *build, GError **error)
{
    Jar *jar = plan->application.jar;
    const JarIndex *index = jar_index(jar, error);
    g_autoptr(Manifest) manifest = index ? jar_read_manifest(jar, error) : NULL;
    if (!manifest || !check_layout(plan, index, manifest, error))
        return false;
    g_autoptr(GPtrArray) mains = find_mains(jar, index, error);
    if (!mains)
        return false;

    const Settings *settings = plan->settings;
    plan->title = first_set(settings->title, manifest_get(manifest, "Implementation-Title"),
                            jar->coordinates.name);
    plan->version = first_set(settings->version, manifest_get(manifest, "Implementation-Version"),
                              jar->coordinates.version);
    plan->main_class =
        first_set(build->main_class, settings->main_class, manifest_get(manifest, "Main-Class"));
    if (plan->main_class && strpbrk(plan->main_class, " \t\r\n;["))
        return fail(error, ERROR_INPUT, "the main class '%s' is not a class name",
                    plan->main_class);
    if (plan->main_class)
        g_strdelimit(plan->main_class, "/", '.');
    else if (mains->len == 1)
        plan->main_class = g_strdup(mains->pdata[0]);
    else if (mains->len > 1)
        note_many_mains(plan, mains);
    else
        plan_note(plan, "No Main-Class: no class in %s has a main.", jar->file_name);
    return true;
}
