/* Classes and members, written as Java writes them. */
#pragma once

#include "jvm/classfile.h"

/* java/util/Map$Entry becomes java.util.Map$Entry. The result is valid UTF-8. */
char *java_class_name(const char *internal_name);
/* Such as "int a.Text.count(java.lang.String, char[])" or "long a.Text.size". */
char *java_member(Utf8 owner, Utf8 name, Utf8 descriptor);

/* The internal name for a text that could be a qualified class name, else NULL. */
char *java_name_to_internal(Utf8 text);
