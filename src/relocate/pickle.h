/* Scala 2's own signature of a class, which Scala reflection reads in place of the JVM's. */
#pragma once

#include "relocate/relocation.h"

/* Takes and returns the text of the ScalaSignature annotation, in modified UTF-8. NULL if it names
 * nothing that moves, or is no pickle. */
GString *pickle_relocate(const Relocation *relocation, Utf8 text);
