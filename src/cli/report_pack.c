#include "cli/report_pack.h"

#include "base/text.h"
#include "cli/console.h"
#include "cli/report_verdict.h"
#include "package/describe.h"

#include <string.h>

enum {
    NAMES_SHOWN = 3
};

typedef struct {
    guint count;
    guint64 size;
    GString *names; /* the first few */
} Tally;

static void tally_clear(Tally *tally)
{
    g_string_free(tally->names, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static Tally tally_fate(const Plan *plan, Fate fate)
{
    Tally tally = {.names = g_string_new(NULL)};
    for (guint i = 0; i < plan->items->len; i++) {
        const PlanItem *item = plan->items->pdata[i];
        if (item->fate != fate)
            continue;
        if (tally.count <= NAMES_SHOWN)
            g_string_append_printf(tally.names, "%s%s", tally.count ? ", " : "",
                                   tally.count < NAMES_SHOWN ? item->jar->file_name : "...");
        tally.count++;
        tally.size += plan_item_content(item)->stamp.size;
    }
    return tally;
}

static void add_fates(const Plan *plan, GString *out)
{
    static const struct {
        Fate fate;
        const char *heading;
        const char *one;
        const char *many;
    } lines[] = {
        {FATE_LIB, "Ships", "dependency", "dependencies"},
        {FATE_MODULE, "Ships", "module", "modules"},
        {FATE_STARTUP, "Ships", "start-up jar", "start-up jars"},
        {FATE_NATIVE, "Ships", "native library", "native libraries"},
        {FATE_SUPPLIED, "Left out", "jar that Spark supplies", "jars that Spark supplies"},
        {FATE_EXCLUDED, "Left out", "excluded jar", "excluded jars"},
        {FATE_SKIPPED, "Left out", "entry that is no jar", "entries that are no jars"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_auto(Tally) tally = tally_fate(plan, lines[i].fate);
        g_autofree char *size = console_size(tally.size);
        if (tally.count > 0)
            g_string_append_printf(out, "%-9s %u %s, %s: %s\n", lines[i].heading, tally.count,
                                   tally.count == 1 ? lines[i].one : lines[i].many, size,
                                   tally.names->str);
    }
}

static const char *purpose(const Plan *plan, const RecordFile *file)
{
    switch (file->role) {
    case ROLE_APPLICATION:
        return plan->main_class ? plan->main_class : "the thin jar";
    case ROLE_YARN_ARCHIVE:
        return "Spark and the dependencies";
    case ROLE_SPARK_ARCHIVE:
        return "Spark";
    case ROLE_FOLDER_ARCHIVE:
    case ROLE_FILE:
    case ROLE_USER_ARCHIVE:
    case ROLE_FRAGMENT:
        return "";
    default:
        return NULL; /* counted under its fate */
    }
}

static void add_files(const Plan *plan, const Package *package, GString *out)
{
    const GPtrArray *files = package->record->files;
    int width = 0;
    for (guint i = 0; i < files->len; i++)
        if (purpose(plan, files->pdata[i]))
            width = MAX(width, (int)strlen(((RecordFile *)files->pdata[i])->path));
    for (guint i = 0; i < files->len; i++) {
        const RecordFile *file = files->pdata[i];
        const char *what = purpose(plan, file);
        if (!what)
            continue;
        g_autofree char *size = console_size(file->size);
        g_autofree char *line = g_strdup_printf(
            "  %-*s %10s  %-7s  %s", width, file->path, size,
            g_ptr_array_find(package->written, file, NULL) ? "written" : "reused", what);
        g_string_append_printf(out, "%s\n", g_strchomp(line));
    }
}

static char *shortest_path(const Invocation *invocation, const char *folder)
{
    g_autofree char *current = g_get_current_dir();
    size_t length = strlen(current);
    bool is_below =
        !invocation->is_from_build && g_str_has_prefix(folder, current) && folder[length] == '/';
    return console_quote(is_below && folder[length + 1] != '-' ? folder + length + 1 : folder);
}

static void print_summary(const Invocation *invocation, const Plan *plan, const Package *package,
                          const char *folder, gint64 microseconds)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *place = shortest_path(invocation, folder);
    g_string_append_printf(out, "%s %s", package ? "Packed" : "Checked", plan->application.name);
    if (plan->spark)
        g_string_append_printf(out, " for Spark %s (Scala %s)", plan->spark->version,
                               plan->spark->scala_binary);
    g_string_append_printf(out, "%s%s in %.2f s\n", package ? " into " : "", package ? place : "",
                           (double)microseconds / G_USEC_PER_SEC);
    if (package)
        add_files(plan, package, out);
    add_fates(plan, out);
    for (guint i = 0; i < plan->notes->len; i++)
        g_string_append_printf(out, "%s\n", (char *)plan->notes->pdata[i]);
    if (package && package->rescued)
        g_string_append_printf(out,
                               "Your edits to " FRAGMENT_NAME
                               " are kept in %s; put them under [conf] in jarferry.ini.\n",
                               package->rescued);
    report_verdict(plan, out);
    if (package)
        g_string_append_printf(out, "Submit with: jarferry submit %s --master yarn%s\n", place,
                               plan->main_class ? "" : " --class NAME");
    console_print(out->str);
}

static void print_json(const Plan *plan, const Package *package, const char *folder)
{
    json_t *json = package ? record_to_json(package->record) : describe_plan(plan);
    review_add_findings(plan, json);
    json_object_set_new(json, "notes", console_json_texts(plan->notes));
    if (package) {
        json_t *written = json_array();
        for (guint i = 0; i < package->written->len; i++)
            json_array_append_new(written,
                                  json_string(((RecordFile *)package->written->pdata[i])->path));
        json_object_set_new(json, "out", console_json_text(folder));
        json_object_set_new(json, "written", written);
    }
    console_print_json(json);
}

void report_pack(const Invocation *invocation, const Plan *plan, const Package *package,
                 const char *folder, gint64 microseconds)
{
    if (invocation->json)
        print_json(plan, package, folder);
    else if (!invocation->quiet || !review_passed(plan))
        print_summary(invocation, plan, package, folder, microseconds);
}
