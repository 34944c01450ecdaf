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

bool store_reject_copy(const StoreItem *item, GError **error)
{
    return fail(error, ERROR_SYSTEM, "%s: the store's copy differs from what was sent", item->name);
}
