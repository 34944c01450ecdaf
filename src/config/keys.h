/* What each section and key of the settings means. */
#pragma once

#include "config/ini.h"
#include "config/settings.h"

/* Stores one line's value. `seen` collects the keys of one layer: the file, a profile or the
 * command line. A layer's first value for a key replaces what earlier layers set. Relative paths
 * start at `folder`. */
bool keys_apply(Settings *settings, const IniLine *line, const char *folder, Properties *seen,
                GError **error);

void keys_init(Settings *settings);
void keys_clear(Settings *settings);
