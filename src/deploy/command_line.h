/* A launch as spark-submit takes it. */
#pragma once

#include "deploy/launch.h"

/* The words of the command. May write a properties file that only the user can read. */
GPtrArray *command_line_for(const Launch *launch, GError **error);
/* All settings as one set of properties, for a spark-submit without flags. */
Properties *command_line_as_properties(const Launch *launch);
