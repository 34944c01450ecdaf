/* Reads a whole jar, to find a corrupt entry before the cluster does. */
#pragma once

#include "classpath/jar.h"

/* Checks every entry against its CRC. With keep_classes it uses all threads, and the classes stay
 * in memory, up to a bound, for jar_read. */
bool jar_inspect(Jar *jar, bool keep_classes, GError **error);
