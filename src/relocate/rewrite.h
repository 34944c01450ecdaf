/* Rewrites one jar, or recalls the result from the cache. */
#pragma once

#include "classpath/jar.h"
#include "relocate/literals.h"

typedef struct {
    Jar *jar;   /* NULL if the original serves as it is */
    bool moves; /* some of its classes have new names */
    bool was_signed;
    const char *native_class;   /* a moved class that declares a native method, or "" */
    const char *native_method;  /* its name */
    const char *obstacle_class; /* a class that cannot hold the new names, or "" */
    const char *obstacle;       /* the reason */
    /* The reader's positions of the classes where the library meets other code or is named. */
    const guint32 *concerned;
    gsize concerned_count;
    GVariant *storage;
} JarRewrite;

/* Any thread may call this, each for its own jar. */
JarRewrite *jar_rewrite(Jar *jar, const Relocation *relocation, Author author, GError **error);
void jar_rewrite_free(JarRewrite *rewrite);
