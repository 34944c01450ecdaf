/* Keeps the cache within its size bound: JARFERRY_CACHE_MB, or 2048. */
#pragma once

#include <glib.h>

#define PRUNE_SCRATCH "scratch"

void prune_note_growth(const char *root, guint64 bytes);
/* Only while no other run uses the cache. Empties the scratch folder and, over the bound, removes
 * the entries that were used longest ago. */
void prune_cache(const char *root);
