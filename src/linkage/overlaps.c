/* Classes that two jars define differently, judged by checksum and size. The tallies among the
 * steady jars are cached; those that involve a changing jar are made in each run. */
#include "classpath/index.h"
#include "jvm/names.h"
#include "linkage/findings.h"

#define KIND "overlaps"

typedef struct {
    JarNumber winner;
    JarNumber hidden;
    guint32 count;
    char example[200];
} Tally;

typedef struct {
    JarNumber jar;
    guint32 crc;
    guint64 size;
} Copy;

typedef struct {
    World *world;
    Sources *sources;
    GArray *tallies;
    GHashTable *places; /* winner and hidden -> place among the tallies, counted from 1 */
    GArray *copies;
    GError *error;
} Survey;

static bool is_in_use(const Sources *sources, JarNumber number)
{
    return sources_ships(sources, number) ||
           sources_job_jar(sources, number)->place == PLACE_SUPPLIED;
}

static void tally(Survey *survey, const Copy *winner, const Copy *hidden, const char *entry_name)
{
    if (winner->crc == hidden->crc && winner->size == hidden->size)
        return;
    void *pair = GUINT_TO_POINTER((guint)winner->jar << 16 | hidden->jar);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(survey->places, pair));
    if (!place) {
        Tally new = {winner->jar, hidden->jar, 0, ""};
        g_strlcpy(new.example, entry_name,
                  MIN(sizeof new.example, strlen(entry_name) - strlen(".class") + 1));
        place = g_array_append_val(survey->tallies, new)->len;
        g_hash_table_insert(survey->places, pair, GUINT_TO_POINTER(place));
    }
    g_array_index(survey->tallies, Tally, place - 1).count++;
}

static void add_copy(Survey *survey, guint jar, const JarEntry *entry)
{
    if (entry)
        g_array_append_val(survey->copies, ((Copy){(JarNumber)jar, entry->crc, entry->size}));
}

static void list_copies(Survey *survey, const char *name, bool with_changing)
{
    Sources *sources = survey->sources;
    const Spark *spark = sources->job->spark;
    g_array_set_size(survey->copies, 0);
    JarHit hit = {0};
    if (spark && jar_set_find(spark->set, name, &hit, &survey->error))
        add_copy(survey, sources->job_count + hit.next - 1, hit.entry);
    hit = (JarHit){0};
    for (JarNumber number;
         !survey->error && sources_find_steady(sources, name, &hit, &number, &survey->error);)
        if (is_in_use(sources, number))
            add_copy(survey, number, hit.entry);
    Holders first = no_holders;
    if (with_changing)
        sources_locate_changing(sources, hash_bytes(name, strlen(name) - strlen(".class")), &first);
    if (first.shipped != JAR_NONE && !survey->error) {
        const JarIndex *index = jar_index(sources_jar(sources, first.shipped), &survey->error);
        add_copy(survey, first.shipped, index ? jar_index_find(index, name) : NULL);
    }
}

/* Lower loads first. */
static guint rank(const Sources *sources, JarNumber jar)
{
    if (sources_is_sparks(sources, jar))
        return sources->job->user_first ? JAR_JDK : 0;
    return sources_ships(sources, jar) ? jar + 1U : JAR_NONE;
}

static void compare(Survey *survey, Copy own, const char *name)
{
    Sources *sources = survey->sources;
    bool changes = sources_changes(sources, own.jar);
    list_copies(survey, name, changes);
    const Copy *copies = (const Copy *)survey->copies->data;
    const Copy *winner = &own;
    for (guint i = 0; i < survey->copies->len; i++)
        if (rank(sources, copies[i].jar) < rank(sources, winner->jar))
            winner = &copies[i];
    tally(survey, winner, &own, name);
    /* These are not surveyed themselves, or not against this jar. */
    for (guint i = 0; winner == &own && i < survey->copies->len; i++)
        if (changes || sources_is_sparks(sources, copies[i].jar))
            tally(survey, &own, &copies[i], name);
}

/* The graph knows, which spares an edit the tables of all entries. */
static bool is_repeated(Survey *survey, JarNumber jar, const char *class_name, size_t size)
{
    g_autofree char *text = g_strndup(class_name, size);
    const Name *name = world_name(survey->world, text);
    return name->is_steady || name->holders.shipped != jar;
}

static void survey_jars(Survey *survey, bool changing)
{
    Sources *sources = survey->sources;
    for (guint jar = 0; jar < sources->job_count && !survey->error; jar++) {
        if (sources_changes(sources, jar) != changing || !is_in_use(sources, jar) ||
            sources_spark_has_twin(sources, jar))
            continue;
        const JarIndex *index = jar_index(sources_jar(sources, jar), &survey->error);
        for (guint i = 0; !survey->error && i < index->count; i++) {
            const JarEntry *entry = &index->entries[i];
            const char *name = jar_index_name(index, entry);
            const char *class_name;
            size_t size;
            if ((changing || sources_may_repeat(sources, entry, &survey->error)) &&
                sources_class_of_entry(sources, index, name, &class_name, &size) &&
                class_name == name && (!changing || is_repeated(survey, jar, name, size)))
                compare(survey, (Copy){(JarNumber)jar, entry->crc, entry->size}, name);
        }
    }
}

static int in_job_order(const void *a, const void *b)
{
    const Tally *left = a;
    const Tally *right = b;
    int order = MIN(left->winner, left->hidden) - MIN(right->winner, right->hidden);
    return order ? order : MAX(left->winner, left->hidden) - MAX(right->winner, right->hidden);
}

void verdict_add_overlaps(Verdict *verdict, World *world)
{
    Sources *sources = world->sources;
    if (world->error)
        return;
    Cache *cache = sources->job->cache;
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    Survey survey = {world, sources, tallies, places, copies, NULL};
    g_autoptr(GBytes) known = cache_get(cache, KIND, &sources->key);
    if (known) {
        g_array_append_vals(tallies, g_bytes_get_data(known, NULL),
                            g_bytes_get_size(known) / sizeof(Tally));
    } else {
        survey_jars(&survey, false);
        if (!survey.error)
            cache_put(cache, KIND, &sources->key, tallies->data, tallies->len * sizeof(Tally));
    }
    survey_jars(&survey, true);
    if (survey.error) {
        g_clear_error(&world->error);
        world->error = survey.error;
        return;
    }

    g_array_sort(tallies, in_job_order);
    for (guint i = 0; i < tallies->len; i++) {
        const Tally *each = &g_array_index(tallies, Tally, i);
        Overlap overlap = {sources_jar(sources, each->winner),
                           sources_jar(sources, each->hidden),
                           sources_is_sparks(sources, each->winner),
                           sources_is_sparks(sources, each->hidden),
                           each->count,
                           java_class_name(each->example)};
        g_ptr_array_add(verdict->overlaps, g_memdup2(&overlap, sizeof overlap));
    }
}
