#include "package/archives.h"

#include "base/file.h"
#include "package/describe.h"
#include "zip/stored.h"

#include <string.h>

typedef struct {
    char *name;
    const Jar *jar;
} Member;

static void clear_stored_member(void *member)
{
    g_free(((StoredMember *)member)->name);
}

static void archive_free(void *data)
{
    Archive *archive = data;
    g_array_unref(archive->members);
    g_free(archive);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Member *)a)->name, ((const Member *)b)->name);
}

/* A listing does not cover every byte, so there the file's stamp stands in for them. */
static void add_identity(Hasher *hasher, const Jar *jar)
{
    hasher_add_text(hasher, jar->digest.hex);
    if (jar->scrutiny == SCRUTINY_LISTING)
        stamp_add_to(hasher, &jar->stamp);
}

char *archive_name(const Archive *archive, const Digest *content)
{
    g_autofree char *format = g_strdup_printf("jarferry archive %d", FORMAT_VERSION);
    return g_strdup_printf("%s-%.*s.zip", archive->stem, DIGEST_NAME_LENGTH,
                           digest_of_texts(format, content->hex, NULL).hex);
}

/* Empties `members`. They are sorted, so that the class path's order leaves the archive alone. YARN
 * cannot unpack an empty zip, so none is made. */
static void add_archive(GPtrArray *archives, const char *stem, Role role, const char *link,
                        GArray *members)
{
    if (members->len == 0)
        return;
    g_array_sort(members, by_name);
    Archive *archive = g_new(Archive, 1);
    *archive = (Archive){stem, {{0}}, role, link, g_array_new(FALSE, FALSE, sizeof(StoredMember))};
    g_array_set_clear_func(archive->members, clear_stored_member);

    Hasher *hasher = hasher_new();
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        hasher_add_text(hasher, member->name);
        add_identity(hasher, member->jar);
        StoredMember stored = {member->name, member->jar->path, member->jar->stamp};
        g_array_append_val(archive->members, stored);
    }
    archive->recipe = hasher_finish(hasher);
    g_ptr_array_add(archives, archive);
    g_array_set_size(members, 0);
}

/* A node in the C locale cannot unpack a name that is not ASCII, and Java's wildcard skips one that
 * has a colon or another suffix. */
static void add_spark(GArray *members, const Spark *spark)
{
    for (guint i = 0; i < spark->jars->len; i++) {
        const Jar *jar = spark->jars->pdata[i];
        bool is_safe =
            path_is_safe_name(jar->file_name) && g_str_has_suffix(jar->file_name, ".jar");
        g_autofree char *plain = g_strcanon(g_strdup(jar->file_name), PATH_SAFE_CHARACTERS, '_');
        Member member = {is_safe ? g_strdup(plain) : g_strdup_printf("%u-%s.jar", i, plain), jar};
        g_array_append_val(members, member);
    }
}

static void add_folder(GArray *members, const Plan *plan, const char *folder, bool is_beside_spark)
{
    for (guint i = 0; i < plan->items->len; i++) {
        const PlanItem *item = plan->items->pdata[i];
        if (!item->name || !g_str_equal(plan_item_folder(item), folder))
            continue;
        bool is_below_root = is_beside_spark && item->fate != FATE_STARTUP;
        Member member = {is_below_root ? describe_item_path(item) : g_strdup(item->name),
                         plan_item_content(item)};
        g_array_append_val(members, member);
    }
}

static void add_folder_archive(GPtrArray *archives, const Plan *plan, const char *stem,
                               const char *folder)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    add_folder(members, plan, folder, false);
    add_archive(archives, stem, ROLE_FOLDER_ARCHIVE, folder, members);
}

GPtrArray *archives_for(const Plan *plan)
{
    GPtrArray *archives = g_ptr_array_new_with_free_func(archive_free);
    if (plan->ships_spark) {
        g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
        add_spark(members, plan->spark);
        if (plan->layout == LAYOUT_SINGLE)
            add_folder(members, plan, "lib", true);
        Role role = members->len > plan->spark->jars->len ? ROLE_YARN_ARCHIVE : ROLE_SPARK_ARCHIVE;
        add_archive(archives, "spark-libs", role, NULL, members);
    }
    if (plan->layout == LAYOUT_SPLIT)
        add_folder_archive(archives, plan, "deps", "lib");
    if (plan->layout != LAYOUT_JARS)
        add_folder_archive(archives, plan, "modules", "modules");
    add_folder_archive(archives, plan, "native", "native");
    return archives;
}
