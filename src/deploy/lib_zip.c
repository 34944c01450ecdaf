#include "deploy/lib_zip.h"

#include "base/text.h"
#include "deploy/scratch.h"
#include "zip/stored.h"

#include <stdio.h>

static bool write_zip(const Release *release, const char *path, GError **error)
{
    g_autoptr(GPtrArray) sources = texts_new();
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(StoredMember));
    for (guint i = 0; i < release->record->files->len; i++) {
        const RecordFile *file = release->record->files->pdata[i];
        if (file->role != ROLE_LIB)
            continue;
        char *source = release_path(release, file);
        g_ptr_array_add(sources, source);
        StoredMember member = {.name = (char *)path_name(file->path), .path = source};
        if (!stamp_take(source, &member.stamp))
            return release_reject(release, file, error);
        if (!release_confirm(release, file, error))
            return false;
        g_array_append_val(members, member);
    }
    g_autofree char *scratch = scratch_new_folder(error);
    if (!scratch)
        return false;
    g_autofree char *draft = g_build_filename(scratch, "lib.zip", NULL);
    bool is_written =
        stored_zip_write(draft, members, &(Digest){0}, error) &&
        (rename(draft, path) == 0 || fail_errno(error, ERROR_SYSTEM, "%s: cannot create", path));
    tree_remove(scratch);
    return is_written;
}

static void remove_others(const char *folder, const char *name)
{
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (!g_str_equal(names->pdata[i], name))
            tree_remove(path);
    }
}

char *lib_zip_make(const Release *release, GError **error)
{
    g_autofree char *owner =
        g_strdup_printf("lib-%.*s", DIGEST_NAME_LENGTH, digest_of_texts(release->folder, NULL).hex);
    g_autofree char *folder = scratch_path(owner, error);
    if (!folder || !folder_create(folder, error))
        return NULL;
    /* The digest of the big archive covers all of lib/. */
    const RecordFile *archive = record_find(release->record, ROLE_YARN_ARCHIVE);
    g_autofree char *name =
        g_strdup_printf("deps-%.*s.zip", DIGEST_NAME_LENGTH, archive->digest.hex);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    remove_others(folder, name);
    bool is_there = g_file_test(path, G_FILE_TEST_EXISTS) || write_zip(release, path, error);
    return is_there ? g_steal_pointer(&path) : NULL;
}
