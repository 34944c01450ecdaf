/* String constants. A moved class has every string renamed that names a part of the library. Any
 * other class keeps its strings, except where it uses one to find or to recognise that part. */
#pragma once

#include "relocate/editor.h"
#include "relocate/relocation.h"

/* The job's own code handles names as data, so it takes firmer evidence to rename one there. */
typedef enum {
    AUTHOR_JOB,
    AUTHOR_LIBRARY
} Author;

void literals_relocate(const Relocation *relocation, const ClassFile *file, Author author,
                       Editor *editor);
