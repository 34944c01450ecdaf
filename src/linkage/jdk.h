/* The classes of the JDK, from whichever one this machine has: JAVA_HOME, else the java on PATH.
 * It need not be the cluster's, and there may be none; the linker then knows less and says less. */
#pragma once

#include "base/digest.h"

typedef struct Jdk Jdk;

/* java is the cluster's release, or 0. Opens no large file until a class is asked for. */
Jdk *jdk_open(int java);
void jdk_free(Jdk *jdk);

/* Adds all that the answers below depend on. */
void jdk_hash(const Jdk *jdk, Hasher *hasher);
/* Whether the classes are those of the cluster's release, so that what they lack is truly absent.
 */
bool jdk_is_exact(Jdk *jdk);
/* The release whose classes are at hand; 0 for none. */
int jdk_release(Jdk *jdk);

/* Whether a class might be the JDK's, judged by its package. */
bool jdk_may_hold(const Jdk *jdk, const char *class_name);
/* A class file, or NULL. Not for two threads at once. */
GBytes *jdk_read(Jdk *jdk, const char *class_name);
