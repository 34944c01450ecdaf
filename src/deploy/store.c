#include "deploy/store.h"

char *store_temporary_name(void)
{
    g_autofree char *unique = g_uuid_string_random();
    return g_strconcat(STORE_TEMPORARY_PREFIX, unique, NULL);
}

int store_item_mode(const StoreItem *item)
{
    return item->is_public ? STORE_PUBLIC_FILE : STORE_PRIVATE_FILE;
}

bool store_reject_length(const StoreItem *item, guint64 length, GError **error)
{
    return fail(error, ERROR_SYSTEM,
                "%s: the store kept %" G_GUINT64_FORMAT " of its %" G_GUINT64_FORMAT " bytes",
                item->name, length, item->file->size);
}
