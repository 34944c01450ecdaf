#include "package/fragment.h"

#define ARCHIVES "spark.yarn.dist.archives"

GString *fragment_format(const Plan *plan, const Record *record, GError **error G_GNUC_UNUSED)
{
    g_autoptr(Properties) conf = properties_new();
    const Properties *own = plan->settings->conf;
    for (guint i = 0; i < own->keys->len; i++)
        properties_set(conf, own->keys->pdata[i], properties_get(own, own->keys->pdata[i]));
    for (guint i = 0; i < record->files->len; i++) {
        const RecordFile *file = record->files->pdata[i];
        const char *earlier = properties_get(conf, ARCHIVES);
        if (file->role == ROLE_YARN_ARCHIVE || file->role == ROLE_SPARK_ARCHIVE) {
            properties_set(conf, "spark.yarn.archive", file->path);
        } else if (file->role == ROLE_FOLDER_ARCHIVE) {
            g_autofree char *list = g_strdup_printf("%s%s%s#%s", earlier ? earlier : "",
                                                    earlier ? "," : "", file->path, file->link);
            properties_set(conf, ARCHIVES, list);
        }
    }
    GString *text = g_string_new(
        "# As --properties-file this REPLACES the site's spark-defaults.conf, and its paths start "
        "in this folder.\n"
        "# To keep both, run `jarferry submit DIR`, or pass the output of `jarferry conf DIR`.\n");
    properties_format(conf, text);
    return text;
}
