/* What every subcommand gets, and the list of them. */
#pragma once

#include "config/settings.h"

#define DEFAULT_OUT "out"

typedef struct Invocation Invocation;

typedef struct {
    const char *name;
    const char *arguments; /* for its usage line */
    const char *summary;   /* NULL for one that only a shim runs */
    /* On false, main prints the error and exits with its code. */
    bool (*run)(Invocation *invocation, GError **error);
} Command;

struct Invocation {
    const Command *command;
    GStrv
        arguments; /* those after the command's name; parsing leaves the ones that are no options */
    SettingsSource source;
    Settings *settings;
    gboolean json;
    gboolean quiet;
    bool is_from_build; /* run by a build tool, perhaps not in the user's folder */
    int exit_code;      /* for a command that has printed its own bad news and returns true */
};

enum {
    INVOCATION_PASS_ON = -1
};

/* Parses the options that every command takes and the command's own (which may be NULL), and loads
 * the settings. With INVOCATION_PASS_ON for `most`, unknown options and "--" stay in the arguments.
 * Options that take text should be G_OPTION_ARG_FILENAME, which leaves the bytes alone. */
bool invocation_parse(Invocation *invocation, const GOptionEntry *options, int least, int most,
                      GError **error);
/* The same, but leaves the settings to the command. */
bool invocation_parse_options(Invocation *invocation, const GOptionEntry *options, int least,
                              int most, GError **error);

bool cmd_pack(Invocation *invocation, GError **error);
bool cmd_check(Invocation *invocation, GError **error);
bool cmd_why(Invocation *invocation, GError **error);
bool cmd_verify(Invocation *invocation, GError **error);
bool cmd_bundle(Invocation *invocation, GError **error);
bool cmd_publish(Invocation *invocation, GError **error);
bool cmd_conf(Invocation *invocation, GError **error);
bool cmd_submit(Invocation *invocation, GError **error);
bool cmd_init(Invocation *invocation, GError **error);
bool cmd_maven(Invocation *invocation, GError **error);
