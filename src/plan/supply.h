/* Whether Spark supplies all that a jar holds, judged by contents alone. */
#pragma once

#include "classpath/spark.h"

typedef struct {
    bool is_supplied;
    const char *reason; /* either way */
} Supply;

/* One answer for each jar, in order; read them with supply_get. */
GVariant *supply_judge(Cache *cache, Spark *spark, const GPtrArray *jars, bool user_first,
                       GError **error);
Supply supply_get(GVariant *answers, guint position);
