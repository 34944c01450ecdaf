/* The files in META-INF/services/ of all the job's jars. */
#pragma once

#include "linkage/sources.h"

#define SERVICES_FOLDER "META-INF/services/"
#define DATA_SOURCE "org/apache/spark/sql/sources/DataSourceRegister"

typedef struct {
    JarNumber jar;
    const char *name; /* with slashes, as are the services' names */
} Provider;

typedef struct {
    GPtrArray *names; /* of the services, in the order of the jars */
    /* private */
    GHashTable *providers;
    GStringChunk *texts;
} Services;

Services *services_read(Sources *sources, GError **error);
void services_free(Services *services);

/* Provider; NULL if there is none. */
const GArray *services_providers(const Services *services, const char *service);
