/* What publish asks of a store, and the three kinds of store. */
#pragma once

#include "deploy/site.h"

/* No published name starts like this. */
#define STORE_TEMPORARY_PREFIX ".tmp-"

enum {
    STORE_PUBLIC_FILE = 0644,
    STORE_PRIVATE_FILE = 0640,
    STORE_FOLDER = 0755, /* YARN shares a file only if everyone may enter all folders above it */
};

typedef struct {
    const RecordFile *file;
    char *source; /* its path on this machine */
    char *name;   /* below the store's URL */
    bool is_public;
    /* What the store was last seen to hold under that name: */
    bool is_present;
    guint64 size;
    int mode;
    bool was_uploaded; /* by this run */
} StoreItem;

typedef struct Store Store;

/* Both calls take an array of StoreItem, and fill in what the store holds. `upload` writes each
 * under a temporary name, checks it, and renames it unless the final name is taken by then. */
struct Store {
    bool (*look)(Store *store, GPtrArray *items, GError **error);
    bool (*upload)(Store *store, GPtrArray *items, GError **error);
    void (*free)(Store *store);
    bool is_slow; /* any upload takes seconds */
};

/* All borrow their arguments. */
Store *store_folder_new(const Release *release);
Store *store_webhdfs_new(const Release *release, GError **error);
Store *store_hadoop_new(const Release *release, const Site *site, const Properties *conf,
                        GError **error);

char *store_temporary_name(void);
int store_item_mode(const StoreItem *item);
/* Fails because the store kept other bytes than it was sent. */
bool store_reject_copy(const StoreItem *item, GError **error);
