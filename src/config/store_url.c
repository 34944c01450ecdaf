#include "config/store_url.h"

#include <string.h>

#define WEBHDFS_ROOT "/webhdfs/v1"

void store_url_free(StoreUrl *url)
{
    if (!url)
        return;
    g_free(url->text);
    g_free(url->scheme);
    g_free(url->authority);
    g_free(url->path);
    g_free(url);
}

StoreUrl *store_url_split(const char *text)
{
    const char *scheme = g_uri_peek_scheme(text);
    const char *rest = scheme ? text + strlen(scheme) + 1 : "";
    if (*rest != '/')
        return NULL;
    bool has_authority = rest[1] == '/';
    rest += has_authority ? 2 : 0;
    size_t length = has_authority ? strcspn(rest, "/") : 0;
    g_autofree char *rooted = g_strconcat("/.", rest + length, NULL);

    StoreUrl *url = g_new(StoreUrl, 1);
    url->scheme = g_strdup(scheme);
    url->authority = g_strndup(rest, length);
    url->path = g_canonicalize_filename(rooted, NULL);
    if (!url->path[1])
        url->path[0] = '\0';
    url->text = g_strconcat(scheme, "://", url->authority, url->path, NULL);
    return url;
}

bool store_url_is_folder(const StoreUrl *url)
{
    return g_str_equal(url->scheme, "file");
}

/* CONTAINER@ACCOUNT is how Azure names a file system; a password has a colon before the '@'. */
static bool may_hold_secret(const char *typed)
{
    const char *start = strstr(typed, "://");
    start = start ? start + strlen("://") : typed;
    const char *colon = *start == '/' ? NULL : strchr(start, ':');
    return strchr(typed, '?') || (colon && strchr(colon, '@'));
}

static const char *first_misread(const char *text, const char *allowed)
{
    for (; *text; text = g_utf8_next_char(text))
        if (!strchr(allowed, *text) && !g_unichar_isalnum(g_utf8_get_char(text)))
            return text;
    return NULL;
}

static bool check(const StoreUrl *url, const char *typed, GError **error)
{
    if (may_hold_secret(typed))
        return fail(error, ERROR_INPUT,
                    "[publish] url holds a password or a query, which would reach the record and "
                    "Spark's logs; give Hadoop its credentials in its own settings");
    if (!url)
        return fail(error, ERROR_INPUT,
                    "[publish] url = %s: write a URL such as hdfs:///apps/jarferry, or an absolute "
                    "path",
                    typed);
    if (store_url_is_folder(url) && (*url->authority || !*url->path))
        return fail(error, ERROR_INPUT,
                    "[publish] url = %s: a folder has three slashes, as in file:///shared/jarferry",
                    typed);
    if (g_str_has_prefix(url->scheme, "http") || g_str_equal(url->scheme, "local"))
        return fail(error, ERROR_INPUT,
                    "[publish] url = %s: name the store as Spark does, such as hdfs:///apps/"
                    "jarferry; an HTTP address of HDFS goes in [publish] webhdfs",
                    typed);
    const char *bad = first_misread(url->authority, "._-:@[]");
    bad = bad ? bad : first_misread(url->path, "._-/@+=~");
    return !bad || fail(error, ERROR_INPUT,
                        "[publish] url = %s: Spark misreads '%.*s' in a list of URIs; choose a "
                        "path of letters, digits, '.', '_' and '-'",
                        typed, (int)(g_utf8_next_char(bad) - bad), bad);
}

StoreUrl *store_url_parse(const char *typed, GError **error)
{
    g_autofree char *whole = g_strconcat(typed[0] == '/' ? "file://" : "", typed, NULL);
    g_autoptr(StoreUrl) url = store_url_split(whole);
    return check(url, typed, error) ? g_steal_pointer(&url) : NULL;
}

char *store_url_of_webhdfs(const char *typed, GError **error)
{
    g_autofree char *whole = g_strconcat(strstr(typed, "://") ? "" : "http://", typed, NULL);
    g_autoptr(StoreUrl) url = store_url_split(whole);
    if (strpbrk(typed, "@?"))
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "[publish] webhdfs holds a user, a password or a query, which would reach the "
                    "record; use [publish] user, token-file or auth = spnego");
    else if (!url || !*url->authority || first_misread(url->text, "._-:/[]~") ||
             !g_strv_contains((const char *[]){"http", "https", NULL}, url->scheme))
        g_set_error(error, JARFERRY_ERROR, ERROR_INPUT,
                    "[publish] webhdfs = %s: write an address such as http://namenode:9870", typed);
    else
        return g_strconcat(url->text, g_str_has_suffix(url->path, WEBHDFS_ROOT) ? "" : WEBHDFS_ROOT,
                           NULL);
    return NULL;
}
