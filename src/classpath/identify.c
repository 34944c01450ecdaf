/* The fact kept for a jar is its digest, its listing, then the coordinates that it states for
 * itself. */
#include "classpath/identify.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "classpath/index.h"
#include "classpath/inspect.h"

#include <stdatomic.h>
#include <string.h>

#define LARGEST_CHECKED_JAR MEBIBYTE

typedef struct {
    Jar *jar;
    bool is_settled;
    char *fact;
} Stranger;

static void stranger_free(void *stranger)
{
    g_free(((Stranger *)stranger)->fact);
    g_free(stranger);
}

/* A shaded jar carries the pom.properties of all that it swallowed, so only one that the file is
 * named after counts; of several, the longest name. */
static char *stated_coordinates(Jar *jar, const JarIndex *index)
{
    const char *best = NULL;
    size_t best_length = 0;
    for (guint i = 0; i < index->count; i++) {
        const char *name = jar_index_name(index, &index->entries[i]);
        if (name[0] != 'M' || !g_str_has_prefix(name, "META-INF/maven/") ||
            !g_str_has_suffix(name, "/pom.properties"))
            continue;
        g_autofree char *folder = g_path_get_dirname(name);
        const char *artifact = path_name(folder);
        if (strlen(artifact) > best_length && strstr(jar->file_name, artifact)) {
            best = name;
            best_length = strlen(artifact);
        }
    }
    if (!best)
        return NULL;
    g_autoptr(Properties) pom = jar_read_properties(jar, best);
    return coordinates_format(&(Coordinates){.group = (char *)properties_get(pom, "groupId"),
                                             .name = (char *)properties_get(pom, "artifactId"),
                                             .version = (char *)properties_get(pom, "version")});
}

/* Inflating every jar would double a first pack. Of a larger one only what is used is checked. */
static bool check_entries(Jar *jar, GError **error)
{
    return jar->scrutiny != SCRUTINY_ENTRIES || jar->stamp.size > LARGEST_CHECKED_JAR ||
           jar_inspect(jar, false, error);
}

/* The verdict is about to read the job's new jars, and opening a large one again is slow. */
static bool stays_open(const Jar *jar, const JarIndex *index, atomic_uint *open_entries)
{
    enum {
        FEWEST_ENTRIES = 2000,
        MOST_ENTRIES_OPEN = 120000
    };
    return index && jar->scrutiny != SCRUTINY_LISTING && index->count >= FEWEST_ENTRIES &&
           atomic_fetch_add(open_entries, index->count) + index->count <= MOST_ENTRIES_OPEN;
}

static bool study(void *item, void *open_entries, GError **error)
{
    Stranger *stranger = item;
    Jar *jar = stranger->jar;
    stranger->is_settled = stamp_is_settled(&jar->stamp);
    bool is_open =
        (jar->scrutiny == SCRUTINY_LISTING || digest_of_file(jar->path, &jar->digest, error)) &&
        jar_reader(jar, error);
    const JarIndex *index = is_open ? jar_index_afresh(jar, error) : NULL;
    if (index && check_entries(jar, error)) {
        g_autofree char *coordinates = stated_coordinates(jar, index);
        stranger->fact = g_strconcat(jar->digest.hex, jar->listing.hex, coordinates, NULL);
    }
    if (!stays_open(jar, index, open_entries))
        jar_release(jar);
    return stranger->fact != NULL;
}

static void learn(Jar *jar, const char *fact)
{
    memcpy(jar->digest.hex, fact, DIGEST_LENGTH);
    memcpy(jar->listing.hex, fact + DIGEST_LENGTH, DIGEST_LENGTH);
    const char *coordinates = fact + 2 * (size_t)DIGEST_LENGTH;
    if (!jar->coordinates.name && *coordinates) {
        coordinates_clear(&jar->coordinates);
        jar->coordinates = coordinates_parse(coordinates);
    }
}

/* So that no thread is left alone with a big jar at the end. */
static int largest_first(const void *a, const void *b)
{
    guint64 left = (*(Stranger *const *)a)->jar->stamp.size;
    guint64 right = (*(Stranger *const *)b)->jar->stamp.size;
    return (left < right) - (left > right);
}

bool jars_identify(GPtrArray *jars, KnownFiles *known, GError **error)
{
    g_autoptr(GPtrArray) strangers = g_ptr_array_new_with_free_func(stranger_free);
    guint64 unread = 0;
    for (guint i = 0; i < jars->len; i++) {
        Jar *jar = jars->pdata[i];
        if (!jar->stamp.mode && !stamp_take(jar->path, &jar->stamp))
            return fail_errno(error, ERROR_INPUT, "%s: cannot open", jar->origin);
        const char *fact = known ? known_files_get(known, jar->path, &jar->stamp) : NULL;
        if (fact) {
            learn(jar, fact);
        } else {
            Stranger *stranger = g_new0(Stranger, 1);
            stranger->jar = jar;
            g_ptr_array_add(strangers, stranger);
            unread += jar->stamp.size;
        }
    }
    if (strangers->len > 1)
        progress_begin("Reading jars", unread);
    g_ptr_array_sort(strangers, largest_first);
    atomic_uint open_entries = 0;
    bool is_sound = parallel_each(strangers, study, &open_entries, error);

    for (guint i = 0; i < strangers->len; i++) {
        Stranger *stranger = strangers->pdata[i];
        if (!stranger->fact)
            continue;
        learn(stranger->jar, stranger->fact);
        if (known && stranger->is_settled)
            known_files_put(known, stranger->jar->path, &stranger->jar->stamp, stranger->fact);
    }
    return is_sound;
}
