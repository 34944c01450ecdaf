/* The addresses in [publish]. They reach the record, the fragment and Spark's lists, so they may
 * hold neither a secret nor anything that Spark would read as list syntax. */
#pragma once

#include "base/error.h"

typedef struct {
    char *text; /* SCHEME://AUTHORITY/PATH, with no '/' at the end */
    char *scheme;
    char *authority; /* may be empty */
    char *path;      /* empty for the root */
} StoreUrl;

/* Takes any URL apart. NULL if it has no scheme. */
StoreUrl *store_url_split(const char *text);
/* [publish] url. An absolute path stands for a file: URL. */
StoreUrl *store_url_parse(const char *typed, GError **error);
void store_url_free(StoreUrl *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoreUrl, store_url_free)

bool store_url_is_folder(const StoreUrl *url);

/* One address of [publish] webhdfs, as the URL that a file's path is appended to. */
char *store_url_of_webhdfs(const char *typed, GError **error);
