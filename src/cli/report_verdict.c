#include "cli/report_verdict.h"

#include "cli/report_isolation.h"

enum {
    NOTES_SHOWN = 3,
    ERRORS_SHOWN = 20,
    ERRORS_SHOWN_OF_ONE_CONFLICT = 3,
    PATH_ENDS_SHOWN = 4,
};

static const char *plural(guint count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void add_overlaps(const Verdict *verdict, GString *out)
{
    guint total = verdict->overlaps->len;
    for (guint i = 0; i < total; i++) {
        const Overlap *each = verdict->overlaps->pdata[i];
        guint count = each->class_count;
        if (each->winner_is_sparks)
            g_string_append_printf(out, "Replaced  %s by Spark's %s", each->hidden->file_name,
                                   each->winner->file_name);
        else
            g_string_append_printf(out, "Hidden    %s%s by %s",
                                   each->hidden_is_sparks ? "Spark's " : "",
                                   each->hidden->file_name, each->winner->file_name);
        g_string_append_printf(out, ": %u class%s differ%s", count, plural(count, "es"),
                               count == 1 ? "s" : "");
        if (!each->winner_is_sparks)
            g_string_append_printf(out, " (%s%s)", each->example, plural(count, ", ..."));
        g_string_append_c(out, '\n');
    }
}

static void add_path(const GPtrArray *path, GString *out)
{
    for (guint i = 0; path->len > 1 && i < path->len; i++) {
        bool is_middle = i >= PATH_ENDS_SHOWN && i + PATH_ENDS_SHOWN < path->len;
        if (!is_middle || path->len == 2 * PATH_ENDS_SHOWN + 1)
            g_string_append_printf(out, "  %-9s %s\n", i ? "" : "Path", (char *)path->pdata[i]);
        else if (i == PATH_ENDS_SHOWN)
            g_string_append_printf(out, "  %-9s ... %u more\n", "",
                                   path->len - 2 * PATH_ENDS_SHOWN);
    }
}

static void add_error(const Finding *finding, GString *out)
{
    g_string_append_printf(out, "\nError     %s\n  %s%s%s\n", finding->name,
                           finding->thrown ? finding->thrown : "", finding->thrown ? ": " : "",
                           finding->problem);
    if (finding->caller) {
        g_string_append_printf(out, "  Caller    %s", finding->caller);
        if (finding->caller_jar)
            g_string_append_printf(out, " in %s", finding->caller_jar->file_name);
        if (finding->site_count > 1)
            g_string_append_printf(out, ", and %u more", finding->site_count - 1);
        g_string_append_c(out, '\n');
    }
    add_path(finding->path, out);
    if (finding->winner && finding->expected && finding->winner != finding->expected &&
        finding->kind != FINDING_SPLIT_PACKAGE)
        g_string_append_printf(out, "  Loads     %s\n  Expected  %s\n", finding->winner->file_name,
                               finding->expected->file_name);
    g_string_append_printf(out, "  Fix       %s\n", finding->fix);
}

/* A release that does not fit explains the missing members, so it comes first. */
static bool is_about_a_release(const Finding *finding)
{
    return finding->kind >= FINDING_JAVA_VERSION && finding->kind <= FINDING_ADD_ON_VERSION;
}

static int releases_first(const void *a, const void *b)
{
    return is_about_a_release(*(Finding *const *)b) - is_about_a_release(*(Finding *const *)a);
}

static void add_errors(GPtrArray *errors, GString *out)
{
    g_ptr_array_sort(errors, releases_first);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    guint shown = 0;
    for (guint i = 0; i < errors->len && shown < ERRORS_SHOWN; i++) {
        const Finding *finding = errors->pdata[i];
        guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(counts, finding->expected));
        g_hash_table_insert(counts, finding->expected, GUINT_TO_POINTER(earlier + 1));
        if (errors->len <= ERRORS_SHOWN / 2 || earlier < ERRORS_SHOWN_OF_ONE_CONFLICT) {
            add_error(finding, out);
            shown++;
        }
    }
    if (shown < errors->len)
        g_string_append_printf(out, "\n... and %u more; --json lists them all.\n",
                               errors->len - shown);
    if (shown > 0)
        g_string_append_c(out, '\n');
}

static void add_notes(const GPtrArray *notes, GString *out)
{
    for (guint i = 0; i < MIN(notes->len, NOTES_SHOWN); i++) {
        const Finding *note = notes->pdata[i];
        g_string_append_printf(out, "Note      %s", note->problem);
        if (note->caller)
            g_string_append_printf(out, " It matters only if %s gets that far.", note->caller);
        g_string_append_c(out, '\n');
    }
    if (notes->len > NOTES_SHOWN)
        g_string_append_printf(out, "Note      ... and %u more; --json lists them all.\n",
                               notes->len - NOTES_SHOWN);
}

static void add_conclusion(const Plan *plan, guint errors, guint accepted, GString *out)
{
    g_string_append(out, "Verdict   ");
    if (errors > 0)
        g_string_append_printf(out, "%u error%s: the job would fail on the cluster", errors,
                               plural(errors, "s"));
    else if (!review_passed(plan))
        g_string_append(out, "the job cannot be isolated as asked");
    else
        g_string_append_printf(out, "no error in the %u class%s that the job reaches",
                               plan->review->verdict->reached_classes,
                               plural(plan->review->verdict->reached_classes, "es"));
    if (accepted > 0)
        g_string_append_printf(out, "; %u finding%s accepted", accepted, plural(accepted, "s"));
    if (!plan->spark)
        g_string_append(out, "; not checked against Spark, as none is known");
    g_string_append_c(out, '\n');
    if (errors > 0)
        g_string_append(out,
                        "To go ahead all the same, list an error's name under [check] accept.\n");
}

void report_verdict(const Plan *plan, GString *out)
{
    const Review *review = plan->review;
    g_autoptr(GPtrArray) errors = g_ptr_array_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    guint accepted = 0;
    for (guint i = 0; i < review->verdict->findings->len; i++) {
        Finding *finding = review->verdict->findings->pdata[i];
        if (review_accepts(plan, finding))
            accepted++;
        else
            g_ptr_array_add(finding->is_error ? errors : notes, finding);
    }
    report_isolation(plan, out);
    add_overlaps(review->verdict, out);
    g_ptr_array_sort(notes, releases_first);
    add_notes(notes, out);
    for (guint i = 0; i < review->unused_accepts->len; i++)
        g_string_append_printf(out, "The setting accept = %s matches no finding.\n",
                               (char *)review->unused_accepts->pdata[i]);
    add_errors(errors, out);
    report_refusals(plan, out);
    add_conclusion(plan, errors->len, accepted, out);
}
