/* The settings of one run: jarferry.ini, then its profile, then each --set. */
#pragma once

#include "jvm/properties.h"

typedef enum {
    LAYOUT_AUTO,
    LAYOUT_SINGLE,
    LAYOUT_SPLIT,
    LAYOUT_JARS
} Layout;
extern const char *const layout_names[];

/* A text is NULL when unset; a list is then empty. Paths are absolute. */
typedef struct {
    char *profile;

    /* [application] */
    char *main_class;
    char *title;
    char *version;

    /* [spark] */
    char *spark_home;
    int java; /* the cluster's Java release; 0 when unset */
    Layout layout;
    char *hadoop_class_path;

    /* [dependencies]: patterns, for coordinates_match */
    GPtrArray *exclude;
    GPtrArray *keep;
    GPtrArray *startup;
    GPtrArray *isolate;    /* without the words auto and none */
    bool isolation_is_off; /* isolate = none */
    GPtrArray *native;     /* paths */

    /* [check] */
    GPtrArray *accept;

    /* [publish] */
    char *publish_url;
    GPtrArray *webhdfs;
    bool is_public;
    char *publish_auth; /* simple, token or spnego */
    char *publish_user;
    char *token_file;
    char *ca_file;

    Properties *files;    /* [files]: name on the cluster -> path */
    Properties *archives; /* [archives]: folder name on the cluster -> path */
    Properties *conf;     /* [conf] */
} Settings;

/* --config, --profile and --set, as typed; each may be NULL. */
typedef struct {
    char *config;
    char *profile;
    GStrv overrides;
} SettingsSource;

/* With a NULL path, ./jarferry.ini is read if there is one. Overrides are SECTION.KEY=VALUE and
 * may be NULL. */
Settings *settings_load(const char *path, const char *profile, char *const *overrides,
                        GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)
