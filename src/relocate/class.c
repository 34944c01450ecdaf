#include "relocate/class.h"

#include "relocate/names.h"
#include "relocate/pickle.h"
#include "relocate/sites.h"

typedef struct {
    const Relocation *relocation;
    const ClassFile *file;
    Editor *editor;
    const Site *sites;
    guint site_count;
} Rewrite;

static bool is_name_site(const Site *site)
{
    return site->kind != SITE_ANNOTATION_TEXT && site->kind != SITE_PICKLE;
}

static void rewrite_names(const Rewrite *rewrite)
{
    const ClassFile *file = rewrite->file;
    /* Most descriptors serve many sites, all of one kind; the first one settles them. */
    g_autofree guint8 *first_kinds = g_new0(guint8, file->pool_count + 1);
    for (guint i = 0; i < rewrite->site_count; i++) {
        const Site *site = &rewrite->sites[i];
        guint index = bytes_u16(file->data + site->offset);
        if (!is_name_site(site) || index >= file->pool_count || first_kinds[index] == site->kind)
            continue;
        if (!first_kinds[index])
            first_kinds[index] = (guint8)site->kind;
        Utf8 text = site_text(file, site);
        g_autoptr(GString) renamed = site->kind == SITE_CLASS
                                         ? rename_class(rewrite->relocation, text)
                                         : rename_in_signature(rewrite->relocation, text);
        editor_set_text(rewrite->editor, site->offset, renamed);
    }
}

/* Cuts a pickle into texts that fit, never inside the two bytes of a zero. */
static size_t piece_size(const GString *pickle, size_t start)
{
    size_t size = MIN(pickle->len - start, UTF8_MOST_BYTES);
    return size - (pickle->str[start + size - 1] == '\xc0');
}

/* Writes the annotation anew in its long form, which takes any size. */
static void write_long_pickle(Editor *editor, const Site *annotation, const GString *pickle)
{
    g_autoptr(GString) pieces = g_string_new(NULL);
    for (size_t start = 0; start < pickle->len; start += piece_size(pickle, start)) {
        Utf8 piece = {pickle->str + start, piece_size(pickle, start)};
        g_string_append_c(pieces, 's');
        bytes_append_u16(pieces, editor_add_text(editor, piece));
    }
    GString *bytes = g_string_new(NULL);
    bytes_append_u16(bytes, editor_add_text(editor, utf8_of("Lscala/reflect/ScalaLongSignature;")));
    bytes_append_u16(bytes, 1);
    bytes_append_u16(bytes, editor_add_text(editor, utf8_of("bytes")));
    g_string_append_c(bytes, '[');
    bytes_append_u16(bytes, pieces->len / 3);
    g_string_append_len(bytes, pieces->str, (gssize)pieces->len);
    editor_splice(editor, annotation->attribute, annotation->offset, annotation->end, bytes);
}

/* Returns the number of the annotation's texts, which are the sites after it. */
static guint rewrite_pickle(const Rewrite *rewrite, const Site *annotation)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    const Site *end = annotation + 1;
    for (; end < rewrite->sites + rewrite->site_count && end->kind == SITE_ANNOTATION_TEXT &&
           end->offset < annotation->end;
         end++) {
        Utf8 piece = site_text(rewrite->file, end);
        /* Each piece is a constant of its own, so together they are no larger than the file. */
        if (joined->len < rewrite->file->size)
            g_string_append_len(joined, piece.data, (gssize)piece.size);
    }
    guint count = (guint)(end - annotation) - 1;
    g_autoptr(GString) pickle =
        pickle_relocate(rewrite->relocation, (Utf8){joined->str, joined->len});
    if (pickle && count == 1 && pickle->len <= UTF8_MOST_BYTES) {
        editor_set_text(rewrite->editor, annotation[1].offset, pickle);
    } else if (pickle) {
        write_long_pickle(rewrite->editor, annotation, pickle);
    }
    return count;
}

static void rewrite_annotation_texts(const Rewrite *rewrite)
{
    const ClassFile *file = rewrite->file;
    bool is_moved =
        relocation_moves_class(rewrite->relocation, class_file_class_name(file, file->this_class));
    bool has_pickle = false;
    for (guint i = 0; i < rewrite->site_count; i++) {
        const Site *site = &rewrite->sites[i];
        if (site->kind == SITE_PICKLE && !has_pickle) {
            i += rewrite_pickle(rewrite, site);
            has_pickle = true;
        } else if (site->kind == SITE_ANNOTATION_TEXT) {
            Utf8 text = site_text(file, site);
            bool is_own = is_moved && !literal_is_bare(rewrite->relocation, text);
            g_autoptr(GString) renamed =
                is_own ? rename_literal(rewrite->relocation, text, false) : NULL;
            editor_set_text(rewrite->editor, site->offset, renamed);
        }
    }
}

bool class_relocate(const Relocation *relocation, const ClassFile *file, Author author,
                    GBytes **result, GError **error)
{
    g_autoptr(GArray) sites = class_sites(file);
    g_autoptr(Editor) editor = editor_new(file);
    Rewrite rewrite = {relocation, file, editor, (const Site *)(void *)sites->data, sites->len};
    /* Names go first and so keep their constants: unknown attributes may share them. */
    rewrite_names(&rewrite);
    literals_relocate(relocation, file, author, editor);
    rewrite_annotation_texts(&rewrite);
    return editor_finish(editor, result, error);
}

static void note_found(Utf8 name G_GNUC_UNUSED, void *is_found)
{
    *(bool *)is_found = true;
}

bool class_names_moved_class_in_text(const Relocation *relocation, const ClassFile *file)
{
    bool is_found = false;
    for (guint i = 1; i < file->pool_count && !is_found; i++)
        if (class_file_tag(file, i) == CONSTANT_STRING)
            words_each_moved(relocation, class_file_utf8(file, class_file_operand(file, i, 0)),
                             note_found, &is_found);
    return is_found;
}

static Utf8 first_moved(const Relocation *relocation, const ClassFile *file, bool annotations_only)
{
    g_autoptr(GArray) sites = class_sites(file);
    Utf8 moved = utf8_of("");
    for (guint i = 0; i < sites->len && moved.size == 0; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        Utf8 text = site_text(file, site);
        if (annotations_only ? site->kind != SITE_VISIBLE_ANNOTATION : !is_name_site(site))
            continue;
        if (site->kind != SITE_CLASS)
            moved = signature_first_moved(relocation, text);
        else if (relocation_moves_class(relocation, text))
            moved = text;
    }
    return moved;
}

Utf8 class_first_moved_class(const Relocation *relocation, const ClassFile *file)
{
    return first_moved(relocation, file, false);
}

Utf8 class_first_moved_annotation(const Relocation *relocation, const ClassFile *file)
{
    return first_moved(relocation, file, true);
}

bool class_uses_remains(const Relocation *relocation, const ClassFile *file)
{
    for (guint i = 1; i < file->pool_count; i++)
        if (relocation_leaves_behind(relocation, class_file_class_name(file, i)))
            return true;
    return false;
}

bool class_looks_outside(const Relocation *relocation, const ClassFile *file)
{
    for (guint i = 1; i < file->pool_count; i++) {
        Utf8 name = class_file_class_name(file, i);
        if (name.size > 0 && name.data[0] != '[' && !utf8_starts_with(name, "java/") &&
            !relocation_moves_class(relocation, name))
            return true;
    }
    return false;
}
