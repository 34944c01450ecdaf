#include "package/thin_jar.h"

#include "classpath/derived.h"
#include "package/describe.h"

/* Each jar is named in every place where it can be found; the JVM skips those that are absent.
 * Names are safe by construction, so none needs escaping as a URL. */
static char *class_path(const Plan *plan)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < plan->items->len; i++) {
        const PlanItem *item = plan->items->pdata[i];
        if (!plan_item_ships(item))
            continue;
        g_string_append_printf(text, "%s%s/%s", text->len ? " " : "", plan_item_folder(item),
                               item->name);
        if (plan->layout == LAYOUT_JARS)
            g_string_append_printf(text, " %s", item->name);
        else if (plan->layout == LAYOUT_SINGLE && item->fate == FATE_LIB)
            g_string_append_printf(text, " __spark_libs__/lib/%s", item->name);
    }
    return g_string_free(text, text->len == 0);
}

/* An INDEX.LIST makes Java 17 and older ignore Class-Path, and a signature no longer holds. */
static bool is_outdated(const char *name, void *context G_GNUC_UNUSED)
{
    return g_ascii_strcasecmp(name, MANIFEST_NAME) == 0 ||
           g_ascii_strcasecmp(name, "META-INF/INDEX.LIST") == 0 || manifest_is_signature_file(name);
}

bool thin_jar_write(const Plan *plan, const char *path, GError **error)
{
    Jar *jar = plan_item_content(&plan->application);
    g_autoptr(Manifest) manifest = jar_read_manifest(jar, error);
    if (!manifest)
        return false;
    g_autofree char *dependencies = class_path(plan);
    manifest_set(manifest, "Main-Class", plan->main_class);
    manifest_set(manifest, "Implementation-Title", plan->title);
    manifest_set(manifest, "Implementation-Version", plan->version);
    manifest_set(manifest, "Class-Path", dependencies);
    manifest_remove_digests(manifest);
    g_autoptr(GString) text = manifest_format(manifest);

    /* First, because spark-submit streams the jar to find Main-Class. */
    g_autoptr(JarWriter) writer = jar_writer_new(path);
    jar_writer_add(writer, MANIFEST_NAME, text->str, text->len);
    return jar_copy_entries(writer, jar, is_outdated, NULL, error) &&
           jar_writer_finish(writer, error) && stamp_confirm(jar->path, &jar->stamp, error);
}
