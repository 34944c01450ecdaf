#include "config/coordinates.h"

#include <string.h>

enum {
    PARTS = 4
};

static char *copy_part(char *const *parts, guint i)
{
    return i < g_strv_length((char **)parts) && *parts[i] ? g_strdup(parts[i]) : NULL;
}

Coordinates coordinates_parse(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", PARTS);
    return (Coordinates){copy_part(parts, 0), copy_part(parts, 1), copy_part(parts, 2),
                         copy_part(parts, 3)};
}

/* The file must be NAME-VERSION[-CLASSIFIER].EXTENSION. */
static Coordinates from_parts(const char *group, const char *name, const char *version,
                              const char *file_name)
{
    g_autofree char *stem = g_strconcat(name, "-", version, NULL);
    if (!g_str_has_prefix(file_name, stem))
        return (Coordinates){0};
    const char *rest = file_name + strlen(stem);
    char *classifier = *rest == '-' ? g_strndup(rest + 1, strcspn(rest + 1, ".")) : NULL;
    return (Coordinates){g_strdup(group), g_strdup(name), g_strdup(version), classifier};
}

Coordinates coordinates_from_path(const char *path)
{
    static const char gradle_cache[] = "/files-2.1/";
    static const char maven_repository[] = "/repository/";

    const char *gradle = strstr(path, gradle_cache);
    if (gradle) { /* GROUP/NAME/VERSION/HASH/FILE */
        g_auto(GStrv) parts = g_strsplit(gradle + strlen(gradle_cache), "/", -1);
        if (g_strv_length(parts) == 5)
            return from_parts(parts[0], parts[1], parts[2], parts[4]);
    }
    const char *maven = strstr(path, maven_repository);
    if (maven) { /* G/R/O/U/P/NAME/VERSION/FILE */
        const char *below = maven + strlen(maven_repository);
        g_auto(GStrv) parts = g_strsplit(below, "/", -1);
        guint count = g_strv_length(parts);
        if (count >= PARTS) {
            char **last = parts + count - 3;
            size_t tail = strlen(last[0]) + strlen(last[1]) + strlen(last[2]) + 3;
            g_autofree char *group = g_strndup(below, strlen(below) - tail);
            return from_parts(g_strdelimit(group, "/", '.'), last[0], last[1], last[2]);
        }
    }
    return (Coordinates){0};
}

Coordinates coordinates_copy(const Coordinates *coordinates)
{
    return (Coordinates){g_strdup(coordinates->group), g_strdup(coordinates->name),
                         g_strdup(coordinates->version), g_strdup(coordinates->classifier)};
}

void coordinates_clear(Coordinates *coordinates)
{
    g_free(coordinates->group);
    g_free(coordinates->name);
    g_free(coordinates->version);
    g_free(coordinates->classifier);
    *coordinates = (Coordinates){0};
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

char *coordinates_format(const Coordinates *coordinates)
{
    if (!coordinates->name)
        return NULL;
    return g_strjoin(":", or_empty(coordinates->group), coordinates->name,
                     or_empty(coordinates->version), coordinates->classifier, NULL);
}

bool coordinates_match(const Coordinates *coordinates, const char *file_name, const char *pattern)
{
    if (!strchr(pattern, ':'))
        return g_pattern_match_simple(pattern, file_name) ||
               (coordinates->name && g_pattern_match_simple(pattern, coordinates->name));

    const char *parts[PARTS] = {coordinates->group, coordinates->name, coordinates->version,
                                coordinates->classifier};
    g_auto(GStrv) wanted = g_strsplit(pattern, ":", PARTS);
    for (guint i = 0; i < PARTS && wanted[i]; i++)
        if (!g_pattern_match_simple(wanted[i], or_empty(parts[i])))
            return false;
    return coordinates->name != NULL;
}
