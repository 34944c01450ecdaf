#include "cli/report_publish.h"

#include "cli/console.h"
#include "deploy/store.h"

void report_notes(const Invocation *invocation, Release *release)
{
    for (guint i = 0; i < release->notes->len && !invocation->quiet; i++) {
        g_autofree char *line = g_strconcat("jarferry: ", release->notes->pdata[i], "\n", NULL);
        console_print_error(line);
    }
    g_ptr_array_set_size(release->notes, 0);
}

char *report_uploads(const Release *release, const GPtrArray *items)
{
    GString *text = g_string_new(NULL);
    guint count = 0;
    guint64 bytes = 0;
    for (guint i = 0; i < items->len; i++) {
        const StoreItem *item = items->pdata[i];
        if (!item->was_uploaded)
            continue;
        g_autofree char *size = console_size(item->size);
        g_string_append_printf(text, "  %10s  %-7s  %s\n", size,
                               item->is_public ? "public" : "private", item->name);
        count++;
        bytes += item->size;
    }
    g_autofree char *size = console_size(bytes);
    if (count == 0)
        g_string_append_printf(text, "%s already has all that is needed\n", release->store->text);
    else
        g_string_append_printf(text, "Uploaded %u of %u files, %s, to %s\n", count, items->len,
                               size, release->store->text);
    return g_string_free(text, FALSE);
}
