/* The release record, jarferry.json: what an output folder holds and why. docs/formats.md specifies
 * it. It holds no absolute path and no time. */
#pragma once

#include "base/digest.h"
#include "config/settings.h"

#include <jansson.h>

#define RECORD_NAME "jarferry.json"
#define FRAGMENT_NAME "spark-defaults.conf"

/* Part of every archive's name too. Raise it when the same inputs would give other bytes. */
enum {
    FORMAT_VERSION = 1
};

typedef enum {
    ROLE_APPLICATION,    /* the thin jar */
    ROLE_LIB,            /* a jar in lib/ */
    ROLE_MODULE,         /* a jar in modules/ */
    ROLE_NATIVE,         /* a library in native/ */
    ROLE_FILE,           /* files/LINK, from [files] */
    ROLE_USER_ARCHIVE,   /* files/LINK.zip or the like, from [archives] */
    ROLE_YARN_ARCHIVE,   /* spark.yarn.archive, with Spark's jars and the job's */
    ROLE_SPARK_ARCHIVE,  /* spark.yarn.archive, with Spark's jars alone */
    ROLE_FOLDER_ARCHIVE, /* a zip of lib/, modules/ or native/, to be linked under that name */
    ROLE_FRAGMENT,
} Role;
extern const char *const role_names[];

typedef struct {
    char *path; /* relative to the output folder */
    Role role;
    char *link; /* its name in a container's working folder; NULL for jars and Spark's archive */
    bool is_startup; /* a jar for the system class path */
    guint64 size;
    Digest digest;
} RecordFile;

typedef struct {
    GPtrArray *files; /* RecordFile: the thin jar first, and jars in class path order */
    Layout layout;
    json_t *json; /* the whole record, except that record_to_json adds "files" */
} Record;

/* Takes the JSON object. */
Record *record_new(json_t *json, Layout layout);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

/* Takes the path. */
RecordFile *record_add_file(Record *record, char *path, Role role, const char *link);
/* The first file of a role, or NULL. */
const RecordFile *record_find(const Record *record, Role role);
/* A text such as ("spark", "version") or ("application", "main_class"); NULL if it is absent. */
const char *record_text(const Record *record, const char *object, const char *key);

json_t *record_to_json(const Record *record);
/* Reads FOLDER/jarferry.json as it stands. Commands use output_read, which also locks. */
Record *record_read(const char *folder, GError **error);
