#include "adopt/init.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"

static void add_edits(GString *out, const Adoption *adoption, bool is_dry_run)
{
    static const char *const verbs[2][2] = {{"Changed", "Created"},
                                            {"Would change", "Would create"}};
    for (guint i = 0; i < adoption->edits->len; i++) {
        const Edit *edit = adoption->edits->pdata[i];
        if (edit->summary)
            g_string_append_printf(out, "%s %s: %s\n", verbs[is_dry_run][edit->is_new], edit->path,
                                   edit->summary);
    }
    if (adoption->edits->len == 0 && adoption->pastes->len == 0)
        g_string_append(out, "Nothing to change: this build has jarferry already.\n");
    for (guint i = 0; i < adoption->notes->len; i++)
        g_string_append_printf(out, "Note: %s\n", (char *)adoption->notes->pdata[i]);
}

static void print_text(const Adoption *adoption, bool is_dry_run, bool is_quiet)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (!is_quiet)
        add_edits(out, adoption, is_dry_run);
    for (guint i = 0; i < adoption->pastes->len; i++) {
        const Paste *paste = adoption->pastes->pdata[i];
        g_string_append_printf(out, "\n%s is unchanged, because %s. Add this yourself:\n\n%s\n",
                               paste->path, paste->reason, paste->lines);
    }
    g_autofree char *commands = texts_join(adoption->commands, ", or ");
    if (!is_quiet && !is_dry_run)
        g_string_append_printf(out, "%s run: %s\n", adoption->pastes->len ? "Then" : "Now",
                               commands);
    console_print(out->str);
}

static void print_json(const Adoption *adoption)
{
    json_t *files[2] = {json_array(), json_array()};
    for (guint i = 0; i < adoption->edits->len; i++) {
        const Edit *edit = adoption->edits->pdata[i];
        json_array_append_new(files[edit->is_new], console_json_text(edit->path));
    }
    json_t *pastes = json_array();
    for (guint i = 0; i < adoption->pastes->len; i++) {
        const Paste *paste = adoption->pastes->pdata[i];
        json_array_append_new(
            pastes, json_pack("{so ss so}", "path", console_json_text(paste->path), "reason",
                              paste->reason, "lines", console_json_text(paste->lines)));
    }
    console_print_json(json_pack("{so so so so}", "created", files[1], "changed", files[0], "paste",
                                 pastes, "notes", console_json_texts(adoption->notes)));
}

bool cmd_init(Invocation *invocation, GError **error)
{
    gboolean with_make = FALSE;
    gboolean is_dry_run = FALSE;
    const GOptionEntry entries[] = {
        {"make", 0, 0, G_OPTION_ARG_NONE, &with_make, "Also add the rules for `make release`",
         NULL},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &is_dry_run, "Only say what would change", NULL},
        {0},
    };
    if (!invocation_parse(invocation, entries, 0, G_MAXINT, error))
        return false;
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    for (char **folder = invocation->arguments; *folder; folder++)
        g_ptr_array_add(folders, *folder);
    g_autoptr(Adoption) adoption = init_plan(folders, with_make, error);
    if (!adoption || (!is_dry_run && !adoption_apply(adoption, error)))
        return false;
    if (invocation->json)
        print_json(adoption);
    else
        print_text(adoption, is_dry_run, invocation->quiet);
    return true;
}
