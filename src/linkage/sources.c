#include "linkage/sources.h"

#include "base/file.h"
#include "classpath/index.h"

#define VERSIONS_FOLDER "META-INF/versions/"

/* An open jar costs a descriptor and about 300 bytes an entry. */
enum {
    WEIGHT_OF_OPEN_FILE = 800,
    MOST_OPEN_WEIGHT = 200000,
    FIRST_VERSIONED_RELEASE = 9
};

const Holders no_holders = {JAR_NONE, JAR_NONE, JAR_NONE};

typedef struct {
    guint64 name_hash;
    Holders holders;
} ChangingName;

Jar *sources_jar(const Sources *sources, JarNumber number)
{
    return number < sources->jars->len ? sources->jars->pdata[number] : NULL;
}

const JobJar *sources_job_jar(const Sources *sources, JarNumber number)
{
    return number < sources->job_count ? &g_array_index(sources->job->jars, JobJar, number) : NULL;
}

bool sources_is_sparks(const Sources *sources, JarNumber number)
{
    return number >= sources->job_count && number < sources->jars->len;
}

bool sources_ships(const Sources *sources, JarNumber number)
{
    const JobJar *jar = sources_job_jar(sources, number);
    return jar && jar->place == PLACE_SHIPPED;
}

bool sources_spark_has_twin(const Sources *sources, JarNumber number)
{
    const Jar *jar = sources_jar(sources, number);
    for (guint i = sources->job_count; i < sources->jars->len; i++)
        if (jars_are_alike(sources_jar(sources, i), jar))
            return true;
    return false;
}

bool sources_changes(const Sources *sources, JarNumber number)
{
    const JobJar *jar = sources_job_jar(sources, number);
    return jar && (number == JAR_APPLICATION || jar->changes_often);
}

bool sources_is_own(const Sources *sources, JarNumber number, const char *class_name)
{
    return number == JAR_APPLICATION &&
           (!sources->own_prefix || g_str_has_prefix(class_name, sources->own_prefix));
}

static void add_holder(const Sources *sources, Holders *holders, JarNumber number)
{
    holders->build = MIN(holders->build, number);
    if (sources_ships(sources, number))
        holders->shipped = MIN(holders->shipped, number);
}

bool sources_class_of_entry(const Sources *sources, const JarIndex *index, const char *entry_name,
                            const char **class_name, size_t *size)
{
    const char *name = entry_name;
    if (name[0] == 'M' && g_str_has_prefix(name, "META-INF/")) {
        if (!index->is_multi_release || !g_str_has_prefix(name, VERSIONS_FOLDER))
            return false;
        char *end;
        gint64 release = g_ascii_strtoll(name + strlen(VERSIONS_FOLDER), &end, 10);
        if (*end != '/' || release < FIRST_VERSIONED_RELEASE || release > sources->release)
            return false;
        name = end + 1;
    }
    size_t length = strlen(name);
    size_t suffix = strlen(".class");
    if (length <= suffix || memcmp(name + length - suffix, ".class", suffix) != 0)
        return false;
    *class_name = name;
    *size = length - suffix;
    /* module-info and package-info */
    return *size < 5 || memcmp(name + *size - 5, "-info", 5) != 0;
}

static bool list_changing(Sources *sources, JarNumber number, GError **error)
{
    const JarIndex *index = jar_index(sources_jar(sources, number), error);
    for (guint i = 0; index && i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        size_t size;
        if (!sources_class_of_entry(sources, index, name, &name, &size))
            continue;
        ChangingName new = {hash_bytes(name, size), no_holders};
        ChangingName *known = g_hash_table_lookup(sources->changing, &new.name_hash);
        if (!known) {
            known = g_memdup2(&new, sizeof new);
            g_hash_table_add(sources->changing, known);
        }
        add_holder(sources, &known->holders, number);
    }
    return index != NULL;
}

static Digest steady_key(const Sources *sources)
{
    Hasher *hasher = hasher_new();
    int settings[] = {sources->job->user_first, sources->job->java, sources->release};
    hasher_add(hasher, settings, sizeof settings);
    for (guint i = 0; i < sources->jars->len; i++) {
        const JobJar *jar = sources_job_jar(sources, i);
        hasher_add(hasher, &(char){(char)(jar ? '0' + jar->place : 'S')}, 1);
        hasher_add_text(hasher,
                        sources_changes(sources, i) ? "" : sources_jar(sources, i)->digest.hex);
    }
    return hasher_finish(hasher);
}

int spark_oldest_java(const Spark *spark)
{
    return spark && g_ascii_strtoll(spark->version, NULL, 10) >= 4 ? 17 : 8;
}

int job_release(const Job *job)
{
    return job->java ? job->java : spark_oldest_java(job->spark);
}

static bool has_unseen_jars(const Job *job)
{
    static const char *const keys[] = {"spark.jars", "spark.jars.packages", "spark.yarn.dist.jars",
                                       "spark.driver.extraClassPath",
                                       "spark.executor.extraClassPath"};
    for (size_t i = 0; job->conf && i < G_N_ELEMENTS(keys); i++) {
        const char *value = properties_get(job->conf, keys[i]);
        if (value && *value)
            return true;
    }
    /* A Hadoop that we have not seen brings a hundred libraries of its own. */
    const Spark *spark = job->spark;
    return spark && !spark->has_hadoop && spark->runtime->len == spark->jars->len &&
           jar_set_find(spark->set, "org/apache/spark/deploy/SparkHadoopUtil.class", &(JarHit){0},
                        NULL);
}

/* A fat jar shows itself by the Maven descriptors of what it swallowed. Its own code is then taken
 * to be what shares two levels of package with the main class. */
static char *own_prefix(Jar *application, const char *main_class)
{
    const char *dot = main_class ? strchr(main_class, '.') : NULL;
    const char *end = dot ? strchr(dot + 1, '.') : NULL;
    const JarIndex *index = dot ? jar_index(application, NULL) : NULL;
    for (guint i = 0; index && i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (!g_str_has_prefix(name, "META-INF/maven/") ||
            !g_str_has_suffix(name, "/pom.properties"))
            continue;
        g_autofree char *folder = g_path_get_dirname(name);
        if (!strstr(application->file_name, path_name(folder)))
            return g_strdelimit(g_strndup(main_class, (end ? end : dot) + 1 - main_class), ".",
                                '/');
    }
    return NULL;
}

static void note_open(Sources *sources, JarNumber number, const JarIndex *index)
{
    if (index && !sources->is_open[number]) {
        sources->open_weight += WEIGHT_OF_OPEN_FILE + index->count;
        sources->is_open[number] = true;
    }
}

Sources *sources_new(const Job *job, GError **error)
{
    Sources *sources = g_new0(Sources, 1);
    sources->job = job;
    sources->release = job_release(job);
    sources->has_unseen_jars = has_unseen_jars(job);
    sources->jdk = jdk_open(job->java);
    sources->job_count = job->jars->len;
    sources->jars = g_ptr_array_new();
    sources->steady = g_ptr_array_new();
    sources->steady_numbers = g_array_new(FALSE, FALSE, sizeof(JarNumber));
    sources->changing = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < job->jars->len; i++)
        g_ptr_array_add(sources->jars, g_array_index(job->jars, JobJar, i).jar);
    if (job->spark)
        g_ptr_array_extend(sources->jars, job->spark->runtime, NULL, NULL);
    sources->is_open = g_new0(guint8, sources->jars->len);
    sources->locks = g_new0(GMutex, sources->jars->len + 1);
    sources->key = steady_key(sources);
    sources->own_prefix = own_prefix(sources_jar(sources, JAR_APPLICATION), job->main_class);

    bool is_read = true;
    for (JarNumber number = 0; is_read && number < sources->job_count; number++) {
        if (jar_is_open(sources_jar(sources, number)))
            note_open(sources, number, jar_index(sources_jar(sources, number), NULL));
        if (sources_changes(sources, number)) {
            is_read = list_changing(sources, number, error);
        } else {
            g_ptr_array_add(sources->steady, sources_jar(sources, number));
            g_array_append_val(sources->steady_numbers, number);
        }
    }
    sources->steady_set = jar_set_new(job->cache, sources->steady);
    if (!is_read)
        g_clear_pointer(&sources, sources_free);
    return sources;
}

void sources_free(Sources *sources)
{
    if (!sources)
        return;
    for (guint i = JAR_APPLICATION + 1; i < sources->jars->len; i++)
        if (sources->is_open[i])
            jar_release(sources->jars->pdata[i]);
    jar_set_free(sources->steady_set);
    jdk_free(sources->jdk);
    g_ptr_array_unref(sources->jars);
    g_ptr_array_unref(sources->steady);
    g_array_unref(sources->steady_numbers);
    g_hash_table_unref(sources->changing);
    g_free(sources->is_open);
    g_free(sources->locks);
    g_free(sources->own_prefix);
    g_free(sources);
}

bool sources_find_steady(Sources *sources, const char *entry_name, JarHit *hit, JarNumber *number,
                         GError **error)
{
    if (!jar_set_find(sources->steady_set, entry_name, hit, error))
        return false;
    *number = g_array_index(sources->steady_numbers, JarNumber, hit->next - 1);
    return true;
}

bool sources_may_repeat(Sources *sources, const JarEntry *entry, GError **error)
{
    const Spark *spark = sources->job->spark;
    return jar_set_count_alike(sources->steady_set, entry, error) > 1 ||
           (spark && !*error && jar_set_count_alike(spark->set, entry, error) > 0);
}

static bool shows_entry(const JarHit *hit, bool is_versioned)
{
    /* The search has loaded the index. */
    return !is_versioned || jar_index(hit->jar, NULL)->is_multi_release;
}

static bool locate_entry(Sources *sources, const char *entry_name, bool is_versioned,
                         Holders *holders, GError **error)
{
    g_autoptr(GError) failure = NULL;
    const Spark *spark = sources->job->spark;
    JarHit hit = {0};
    while (spark && holders->platform == JAR_NONE &&
           jar_set_find(spark->set, entry_name, &hit, &failure))
        if (shows_entry(&hit, is_versioned))
            holders->platform = (JarNumber)(sources->job_count + hit.next - 1);
    hit = (JarHit){0};
    for (JarNumber number;
         !failure && sources_find_steady(sources, entry_name, &hit, &number, &failure);)
        if (shows_entry(&hit, is_versioned))
            add_holder(sources, holders, number);
    if (!failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* It is held for microseconds, and waking a thread takes far longer. */
static GMutex *lock(Sources *sources, JarNumber number)
{
    enum {
        SPINS = 20000
    };
    GMutex *mutex = &sources->locks[MIN(number, sources->jars->len)];
    for (int i = 0; i < SPINS; i++)
        if (g_mutex_trylock(mutex))
            return mutex;
    g_mutex_lock(mutex);
    return mutex;
}

static GBytes *read_jdk(Sources *sources, const char *name)
{
    GMutex *mutex = lock(sources, JAR_JDK);
    GBytes *bytes = jdk_read(sources->jdk, name);
    g_mutex_unlock(mutex);
    return bytes;
}

static char *class_entry_name(const char *class_name, int release)
{
    return release ? g_strdup_printf(VERSIONS_FOLDER "%d/%s.class", release, class_name)
                   : g_strconcat(class_name, ".class", NULL);
}

bool sources_locate(Sources *sources, const char *name, Holders *holders, GError **error)
{
    *holders = no_holders;
    if (jdk_may_hold(sources->jdk, name)) {
        g_autoptr(GBytes) bytes = read_jdk(sources, name);
        if (bytes)
            holders->platform = JAR_JDK;
        if (bytes || g_str_has_prefix(name, "java/"))
            return true;
    }
    g_autofree char *entry_name = class_entry_name(name, 0);
    if (!locate_entry(sources, entry_name, false, holders, error))
        return false;
    /* A class may exist in a release's folder alone. */
    if (holders->platform != JAR_NONE || holders->shipped != JAR_NONE)
        return true;
    for (int release = sources->release; release >= FIRST_VERSIONED_RELEASE; release--) {
        g_autofree char *versioned = class_entry_name(name, release);
        if (!locate_entry(sources, versioned, true, holders, error))
            return false;
    }
    return true;
}

bool sources_locate_changing(const Sources *sources, guint64 name_hash, Holders *holders)
{
    const ChangingName *known = g_hash_table_lookup(sources->changing, &name_hash);
    if (!known)
        return false;
    holders->shipped = MIN(holders->shipped, known->holders.shipped);
    holders->build = MIN(holders->build, known->holders.build);
    return true;
}

bool sources_any_changing(const Sources *sources, bool (*test)(guint64 name_hash, void *context),
                          void *context)
{
    GHashTableIter names;
    g_hash_table_iter_init(&names, sources->changing);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (test(((const ChangingName *)name)->name_hash, context))
            return true;
    return false;
}

static GBytes *read_found(Sources *sources, JarNumber number, const JarIndex *index,
                          const JarEntry *entry, GError **error)
{
    if (!entry)
        return NULL;
    GMutex *mutex = lock(sources, number);
    note_open(sources, number, index);
    GBytes *bytes = jar_read(sources_jar(sources, number), entry, error);
    g_mutex_unlock(mutex);
    return bytes;
}

bool sources_prepare(Sources *sources, JarNumber number, GError **error)
{
    if (number != JAR_JDK)
        return jar_index(sources_jar(sources, number), error) != NULL;
    jdk_release(sources->jdk);
    return true;
}

GBytes *sources_read_entry(Sources *sources, JarNumber number, const char *name, GError **error)
{
    const JarIndex *index = jar_index(sources_jar(sources, number), error);
    return index ? read_found(sources, number, index, jar_index_find(index, name), error) : NULL;
}

GBytes *sources_read_class(Sources *sources, JarNumber number, const char *name, GError **error)
{
    if (number == JAR_JDK)
        return read_jdk(sources, name);
    const JarIndex *index = jar_index(sources_jar(sources, number), error);
    if (!index)
        return NULL;
    const JarEntry *entry = NULL;
    for (int release = index->is_multi_release ? sources->release : 0; !entry; release--) {
        bool is_versioned = release >= FIRST_VERSIONED_RELEASE;
        g_autofree char *entry_name = class_entry_name(name, is_versioned ? release : 0);
        entry = jar_index_find(index, entry_name);
        if (!is_versioned)
            break;
    }
    return read_found(sources, number, index, entry, error);
}

bool sources_is_small(const Sources *sources, JarNumber number)
{
    return number != JAR_JDK &&
           jar_index(sources_jar(sources, number), NULL)->count < WEIGHT_OF_OPEN_FILE;
}

void sources_rest(Sources *sources, JarNumber number)
{
    if (number == JAR_JDK || sources->open_weight <= MOST_OPEN_WEIGHT)
        return;
    GMutex *mutex = lock(sources, number);
    Jar *jar = sources_jar(sources, number);
    if (sources->is_open[number])
        sources->open_weight -= WEIGHT_OF_OPEN_FILE + jar_index(jar, NULL)->count;
    sources->is_open[number] = false;
    jar_close(jar);
    g_mutex_unlock(mutex);
}
