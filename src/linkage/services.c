/* A list of providers, which the cache holds for the steady jars, is the jar's number, the service
 * and the provider of each, all ended by a NUL. */
#include "linkage/services.h"

#include "base/parallel.h"
#include "classpath/index.h"
#include "jvm/names.h"

#define KIND "services"

static void list_file(GString *list, JarNumber number, const char *service, const char *text)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        if (*g_strdelimit(g_strstrip(*line), ".", '/'))
            g_string_append_printf(list, "%u%c%s%c%s%c", number, 0, service, 0, *line, 0);
    }
}

typedef struct {
    JarNumber jar;
    GString *list;
} Share;

static void share_free(void *share)
{
    g_string_free(((Share *)share)->list, TRUE);
    g_free(share);
}

static bool list_jar(void *item, void *sources, GError **error)
{
    JarNumber number = ((Share *)item)->jar;
    GString *list = ((Share *)item)->list;
    const JarIndex *index = jar_index(sources_jar(sources, number), error);
    for (guint i = 0; index && i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (name[0] != 'M' || !g_str_has_prefix(name, SERVICES_FOLDER))
            continue;
        const char *dotted = name + strlen(SERVICES_FOLDER);
        g_autofree char *service = java_name_to_internal((Utf8){dotted, strlen(dotted)});
        /* Of a provided jar, only a data source tells that the job needs it. */
        if (!service || !(sources_ships(sources, number) || g_str_equal(service, DATA_SOURCE)))
            continue;
        g_autoptr(GBytes) bytes = sources_read_entry(sources, number, name, error);
        if (!bytes)
            return false;
        list_file(list, number, service, g_bytes_get_data(bytes, NULL));
    }
    sources_rest(sources, number);
    return index != NULL;
}

static bool is_wanted(const Sources *sources, JarNumber number)
{
    return sources_ships(sources, number) ||
           (sources_job_jar(sources, number)->place == PLACE_PROVIDED && sources->job->spark &&
            !sources_spark_has_twin(sources, number));
}

static GBytes *list_jars(Sources *sources, bool changing, GError **error)
{
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func(share_free);
    for (guint number = 0; number < sources->job_count; number++)
        if (sources_changes(sources, number) == changing && is_wanted(sources, number))
            g_ptr_array_add(
                shares, g_memdup2(&(Share){(JarNumber)number, g_string_new(NULL)}, sizeof(Share)));
    if (!parallel_each(shares, list_jar, sources, error))
        return NULL;
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < shares->len; i++) {
        const GString *list = ((Share *)shares->pdata[i])->list;
        g_string_append_len(all, list->str, (gssize)list->len);
    }
    return g_string_free_to_bytes(all);
}

static void add_list(Services *services, GBytes *list)
{
    gsize size;
    const char *at = g_bytes_get_data(list, &size);
    for (const char *end = size ? at + size : at; at != end;) {
        const char *service = at + strlen(at) + 1;
        const char *name = service + strlen(service) + 1;
        Provider provider = {(JarNumber)g_ascii_strtoull(at, NULL, 10),
                             g_string_chunk_insert(services->texts, name)};
        at = name + strlen(name) + 1;
        GArray *providers = g_hash_table_lookup(services->providers, service);
        if (!providers) {
            char *key = g_string_chunk_insert(services->texts, service);
            providers = g_array_new(FALSE, FALSE, sizeof(Provider));
            g_hash_table_insert(services->providers, key, providers);
            g_ptr_array_add(services->names, key);
        }
        g_array_append_val(providers, provider);
    }
}

Services *services_read(Sources *sources, GError **error)
{
    Cache *cache = sources->job->cache;
    g_autoptr(GBytes) steady = cache_get(cache, KIND, &sources->key);
    if (!steady && (steady = list_jars(sources, false, error)))
        cache_put(cache, KIND, &sources->key, g_bytes_get_data(steady, NULL),
                  g_bytes_get_size(steady));
    g_autoptr(GBytes) changing = steady ? list_jars(sources, true, error) : NULL;
    if (!changing)
        return NULL;
    Services *services = g_new(Services, 1);
    *services = (Services){
        g_ptr_array_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        g_string_chunk_new(4096)};
    add_list(services, changing);
    add_list(services, steady);
    return services;
}

void services_free(Services *services)
{
    if (!services)
        return;
    g_ptr_array_unref(services->names);
    g_hash_table_unref(services->providers);
    g_string_chunk_free(services->texts);
    g_free(services);
}

const GArray *services_providers(const Services *services, const char *service)
{
    return g_hash_table_lookup(services->providers, service);
}
