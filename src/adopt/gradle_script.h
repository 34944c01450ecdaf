/* Edits Groovy and Kotlin scripts. The blocks that we touch lie in no other, so only comments,
 * strings and braces have to be understood. */
#pragma once

#include "adopt/adoption.h"

/* Makes the settings load the plugin from `loader`, a path from their folder. */
bool gradle_script_add_loader(Adoption *adoption, const char *path, const char *loader,
                              GError **error);
bool gradle_script_add_plugin(Adoption *adoption, const char *path, GError **error);
