/* Edits Groovy and Kotlin scripts. Gradle wants the blocks that we touch before all other code, so
 * only a script's head has to be understood. */
#pragma once

#include "adopt/adoption.h"

/* Makes the settings load the plugin from `loader`, a path from their folder. */
bool gradle_script_add_loader(Adoption *adoption, const char *path, const char *loader,
                              GError **error);
bool gradle_script_add_plugin(Adoption *adoption, const char *path, GError **error);
