#include "adopt/adoption.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void edit_free(void *data)
{
    Edit *edit = data;
    g_free(edit->path);
    g_free(edit->text);
    g_free(edit->summary);
    g_free(edit);
}

static void paste_free(void *data)
{
    Paste *paste = data;
    g_free(paste->path);
    g_free(paste->reason);
    g_free(paste->lines);
    g_free(paste);
}

Adoption *adoption_new(void)
{
    Adoption *adoption = g_new0(Adoption, 1);
    adoption->edits = g_ptr_array_new_with_free_func(edit_free);
    adoption->pastes = g_ptr_array_new_with_free_func(paste_free);
    adoption->notes = texts_new();
    adoption->commands = texts_new();
    return adoption;
}

void adoption_free(Adoption *adoption)
{
    if (!adoption)
        return;
    g_ptr_array_unref(adoption->edits);
    g_ptr_array_unref(adoption->pastes);
    g_ptr_array_unref(adoption->notes);
    g_ptr_array_unref(adoption->commands);
    g_free(adoption->main_class);
    g_free(adoption);
}

static char *shown(const char *path)
{
    return g_strdup(g_str_has_prefix(path, "./") ? path + 2 : path);
}

static void add_edit(Adoption *adoption, const char *path, const char *text, const char *summary)
{
    Edit *edit = g_new0(Edit, 1);
    edit->path = shown(path);
    edit->text = g_strdup(text);
    edit->summary = g_strdup(summary);
    edit->is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    g_ptr_array_add(adoption->edits, edit);
}

void adoption_write(Adoption *adoption, const char *path, const char *text, const char *summary)
{
    g_autofree char *present = text_read(path, NULL);
    if (g_strcmp0(present, text) != 0)
        add_edit(adoption, path, text, summary);
}

void adoption_save(Adoption *adoption, const Source *source, const char *lines, const char *summary)
{
    struct stat status;
    if (stat(source->path, &status) == 0 &&
        (!(status.st_mode & 0222) || access(source->path, W_OK) != 0))
        adoption_paste(adoption, source->path, lines, "it is read-only");
    else
        add_edit(adoption, source->path, source->text->str, summary);
}

void adoption_paste(Adoption *adoption, const char *path, const char *lines, const char *reason)
{
    g_autoptr(GString) spaced = g_string_new(lines);
    g_string_replace(spaced, "\t", "  ", 0);
    Paste *paste = g_new0(Paste, 1);
    paste->path = shown(path);
    paste->reason = g_strdup(reason);
    paste->lines = g_strdup(spaced->str);
    g_ptr_array_add(adoption->pastes, paste);
}

void adoption_note(Adoption *adoption, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(adoption->notes, shown(note));
}

static bool apply_edit(const Edit *edit, GError **error)
{
    if (edit->is_new) {
        g_autofree char *folder = g_path_get_dirname(edit->path);
        return folder_create(folder, error) &&
               g_file_set_contents(edit->path, edit->text, -1, error);
    }
    /* The file is replaced whole, so its link and its mode have to be carried over. */
    g_autofree char *target = realpath(edit->path, NULL);
    struct stat status;
    if (!target || stat(target, &status) != 0)
        return fail_errno(error, ERROR_SYSTEM, "%s: cannot write", edit->path);
    return g_file_set_contents(target, edit->text, -1, error) &&
           (chmod(target, status.st_mode & 07777) == 0 ||
            fail_errno(error, ERROR_SYSTEM, "%s: cannot restore its mode", edit->path));
}

bool adoption_apply(const Adoption *adoption, GError **error)
{
    for (guint i = 0; i < adoption->edits->len; i++)
        if (!apply_edit(adoption->edits->pdata[i], error))
            return false;
    return true;
}
