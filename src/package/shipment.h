/* The class path that an output folder gives a job on the cluster, read back from its files. */
#pragma once

#include "linkage/verdict.h"
#include "package/record.h"

typedef struct {
    const Record *record;
    Job job;
    GPtrArray *jars;  /* Jar: the thin jar, then the class path in order */
    GPtrArray *paths; /* theirs in the folder; borrowed */
    /* private */
    Properties *conf;
} Shipment;

/* Spark's jars come from this machine's distribution if it is the one that was packed for, else
 * from the folder's archive. Failing both, job.spark is NULL. */
Shipment *shipment_open(Cache *cache, const Settings *settings, const char *folder,
                        const Record *record, const char *spark_home, GError **error);
void shipment_free(Shipment *shipment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shipment, shipment_free)
