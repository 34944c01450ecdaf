/* Finds elements in a pom by their place in its bytes, which an XML library would not keep. */
#pragma once

#include "adopt/source.h"

typedef struct {
    size_t start;   /* of the opening tag */
    size_t content; /* just after the opening tag */
    size_t end;     /* of the content; for <empty/>, the same as start */
} PomElement;

/* The elements at a path such as "/project/modules/module". NULL if the tags do not pair up. */
GArray *pom_elements(const Source *pom, const char *path);
/* Their trimmed texts. */
GPtrArray *pom_texts(const Source *pom, const char *path);

/* Appends lines to the element at `path`, and makes what is missing of that path. False if the pom
 * is not well formed. */
bool pom_append(Source *pom, const char *path, const char *lines);
/* The lines inside a new element. */
char *pom_wrap(const char *name, const char *lines);
