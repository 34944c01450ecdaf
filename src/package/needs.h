/* What a package needs of Spark for one master and deploy mode. The fragment, conf, submit and
 * publish all take it from here. */
#pragma once

#include "config/store_url.h"
#include "package/record.h"

typedef enum {
    MASTER_LOCAL,
    MASTER_YARN,
    MASTER_STANDALONE,
    MASTER_KUBERNETES,
} Master;

typedef enum {
    MODE_EITHER, /* on YARN only */
    MODE_CLIENT,
    MODE_CLUSTER,
} Mode;

typedef struct {
    Master master;
    Mode mode;
    const StoreUrl *store;  /* NULL: Spark takes the files from the folder */
    const char *folder;     /* the output folder; NULL for paths that start there */
    const char *lib_zip;    /* a zip of lib/, where needs_lib_zip asks for one */
    bool has_own_spark;     /* other settings say where YARN finds Spark's jars */
    GPtrArray *unpublished; /* RecordFile: those to take from the folder anyway; may be NULL */
} Target;

typedef struct {
    Properties *conf;  /* for spark_conf_append_all */
    char *application; /* spark-submit's argument */
    GPtrArray *used; /* RecordFile, borrowed: those named by a URI, in the store if there is one */
    bool lacks_startup_jars; /* on the executors' system class path */
    bool lacks_driver_natives;
    bool lacks_archives;
} Needs;

Needs *needs_for(const Record *record, const Target *target);
void needs_free(Needs *needs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Needs, needs_free)

/* Off YARN, the single layout's archive would bring each executor a second Spark. */
bool needs_lib_zip(const Record *record, const Target *target);

/* A file's path below the store's URL. No other content ever has that path. */
char *needs_store_name(const RecordFile *file);
