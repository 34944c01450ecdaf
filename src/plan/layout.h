/* The settings that would undo a layout. pack looks at [conf], and submit at all that applies. */
#pragma once

#include "jvm/properties.h"

bool layout_check_loader(const Properties *conf, GError **error);
/* `taken` lists the names that the package needs in a container's working folder. */
bool layout_check_links(const Properties *conf, const GPtrArray *taken, GError **error);
