#include "relocate/names.h"

static size_t skip_to(Utf8 text, size_t at, const char *stops)
{
    while (at < text.size && !strchr(stops, text.data[at]))
        at++;
    return at;
}

static Utf8 slice(Utf8 text, size_t start, size_t end)
{
    return (Utf8){text.data + start, end - start};
}

/* The grammar is in section 4.7.9.1 of the JVM specification. The names of type variables may
 * start with L too, so a search for that letter would not do. */
void signature_each_class(Utf8 signature, ClassNameVisitor visit, void *context)
{
    bool in_parameters = utf8_starts_with(signature, "<");
    int depth = 0;
    char previous = '\0';
    for (size_t at = 0; at < signature.size;) {
        char letter = signature.data[at++];
        bool declares = in_parameters && depth == 1 && (previous == '<' || previous == ';');
        if (declares && letter != ':' && letter != '>') {
            at = skip_to(signature, at, ":");
        } else if (letter == 'L') {
            size_t start = at;
            at = skip_to(signature, at, ";<.");
            if (at < signature.size)
                visit(slice(signature, start, at), context);
        } else if (letter == 'T' || letter == '.') {
            at = skip_to(signature, at, ";<.");
        } else if (letter == '<') {
            depth++;
        } else if (letter == '>' && --depth == 0) {
            in_parameters = false;
        }
        previous = signature.data[at - 1];
    }
}

/* A text that is being copied with prefixes put in. */
typedef struct {
    const Relocation *relocation;
    Utf8 text;
    size_t copied;
    GString *out; /* NULL until the first prefix */
    Utf8 first;
} Renaming;

static void insert_prefix(Renaming *renaming, size_t at, const char *prefix)
{
    if (!renaming->out)
        renaming->out = g_string_sized_new(renaming->text.size + 4 * strlen(prefix));
    g_string_append_len(renaming->out, renaming->text.data + renaming->copied,
                        (gssize)(at - renaming->copied));
    g_string_append(renaming->out, prefix);
    renaming->copied = at;
}

static GString *finish(Renaming *renaming)
{
    if (renaming->out)
        insert_prefix(renaming, renaming->text.size, "");
    return renaming->out;
}

static GString *with_prefix(Utf8 text, size_t at, const char *prefix)
{
    Renaming renaming = {.text = text};
    insert_prefix(&renaming, at, prefix);
    return finish(&renaming);
}

static void note_first(Utf8 name, void *context)
{
    Renaming *renaming = context;
    if (renaming->first.size == 0 && relocation_moves_class(renaming->relocation, name))
        renaming->first = name;
}

Utf8 signature_first_moved(const Relocation *relocation, Utf8 signature)
{
    Renaming renaming = {.relocation = relocation, .first = utf8_of("")};
    signature_each_class(signature, note_first, &renaming);
    return renaming.first;
}

static void prefix_if_moved(Utf8 name, void *context)
{
    Renaming *renaming = context;
    if (relocation_moves_class(renaming->relocation, name))
        insert_prefix(renaming, (size_t)(name.data - renaming->text.data), RELOCATION_PREFIX);
}

GString *rename_in_signature(const Relocation *relocation, Utf8 signature)
{
    Renaming renaming = {.relocation = relocation, .text = signature};
    signature_each_class(signature, prefix_if_moved, &renaming);
    return finish(&renaming);
}

GString *rename_class(const Relocation *relocation, Utf8 name)
{
    if (utf8_starts_with(name, "["))
        return rename_in_signature(relocation, name);
    return relocation_moves_class(relocation, name) ? with_prefix(name, 0, RELOCATION_PREFIX)
                                                    : NULL;
}

static bool moves_dotted_class(const Relocation *relocation, Utf8 name)
{
    if (!memchr(name.data, '.', name.size) || memchr(name.data, '/', name.size))
        return false;
    g_autofree char *path = g_strdelimit(utf8_copy(name), ".", '/');
    return relocation_moves_class(relocation, utf8_of(path));
}

/* Whether the code can complete the path to that of a moved entry. A path that stops inside a
 * lower-case word does not count: com.example.time is a property, though a timers package exists.
 */
static bool starts_moved_entry(const Relocation *relocation, Utf8 path, bool is_continued,
                               bool packages_too)
{
    const char *slash = memrchr(path.data, '/', path.size);
    if (!slash)
        return false;
    if (is_continued || utf8_ends_with(path, "/") || g_ascii_isupper(slash[1]))
        return relocation_complete(relocation, path) != NULL;
    /* A resource bundle with or without a locale, or a folder. */
    for (const char *next = packages_too ? "._/" : "._"; *next; next++) {
        g_autofree char *longer = g_strdup_printf("%.*s%c", (int)path.size, path.data, *next);
        if (relocation_complete(relocation, utf8_of(longer)))
            return true;
    }
    return false;
}

/* The prefix that suits the name's spelling, or NULL if it does not move. */
static const char *prefix_for(const Relocation *relocation, Utf8 name, bool packages_too)
{
    /* The holes in a string concatenation's recipe, and in a format. */
    Utf8 stem = slice(name, 0, skip_to(name, 0, "\1\2%"));
    bool is_continued = stem.size < name.size;
    if (stem.size == 0)
        return NULL;
    if (utf8_ends_with(stem, CLASS_SUFFIX) && memchr(stem.data, '/', stem.size)) {
        stem.size -= strlen(CLASS_SUFFIX);
        return relocation_moves_class(relocation, stem) ? RELOCATION_PREFIX : NULL;
    }
    bool has_slash = memchr(stem.data, '/', stem.size) != NULL;
    if ((has_slash && relocation_moves_class(relocation, stem)) ||
        starts_moved_entry(relocation, stem, is_continued, packages_too) ||
        (!is_continued && !relocation_moves_package(relocation, stem) &&
         relocation_moves_resource(relocation, stem)))
        return RELOCATION_PREFIX;
    if (has_slash)
        return NULL;
    g_autofree char *path = g_strdelimit(utf8_copy(stem), ".", '/');
    bool moves = relocation_moves_class(relocation, utf8_of(path)) ||
                 starts_moved_entry(relocation, utf8_of(path), is_continued, packages_too);
    return moves ? RELOCATION_DOTTED_PREFIX : NULL;
}

static bool is_descriptor(Utf8 text)
{
    if (skip_to(text, 0, " ") < text.size)
        return false;
    return utf8_starts_with(text, "(") ||
           (utf8_ends_with(text, ";") && (text.data[0] == 'L' || text.data[0] == '['));
}

GString *rename_literal(const Relocation *relocation, Utf8 literal, bool packages_too)
{
    if (is_descriptor(literal)) {
        /* Class.forName takes an array as [Lcom.example.Name; */
        size_t start = skip_to(literal, 0, "L") + 1;
        if (start < literal.size &&
            moves_dotted_class(relocation, slice(literal, start, literal.size - 1)))
            return with_prefix(literal, start, RELOCATION_DOTTED_PREFIX);
        return rename_in_signature(relocation, literal);
    }
    static const char *const leads[] = {"classpath:", "/", "META-INF/services/"};
    size_t start = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++)
        if (utf8_starts_with(slice(literal, start, literal.size), leads[i]))
            start += strlen(leads[i]);
    const char *prefix = prefix_for(relocation, slice(literal, start, literal.size), packages_too);
    return prefix ? with_prefix(literal, start, prefix) : NULL;
}

bool literal_is_bare(const Relocation *relocation, Utf8 literal)
{
    Utf8 name = slice(literal, utf8_starts_with(literal, "/"), literal.size);
    return skip_to(name, 0, "/") == name.size && (relocation_moves_class(relocation, name) ||
                                                  relocation_moves_resource(relocation, name));
}

static bool is_word_letter(char letter)
{
    return g_ascii_isalnum(letter) || (letter & 0x80) || letter == '_' || letter == '$' ||
           letter == '.';
}

void words_each_moved(const Relocation *relocation, Utf8 text, ClassNameVisitor visit,
                      void *context)
{
    for (size_t start = 0, end = 0; start < text.size; start = ++end) {
        while (end < text.size && is_word_letter(text.data[end]))
            end++;
        if (moves_dotted_class(relocation, slice(text, start, end)))
            visit(slice(text, start, end), context);
    }
}

static void prefix_word(Utf8 word, void *context)
{
    Renaming *renaming = context;
    insert_prefix(renaming, (size_t)(word.data - renaming->text.data), RELOCATION_DOTTED_PREFIX);
}

GString *rename_words(const Relocation *relocation, Utf8 text)
{
    Renaming renaming = {.text = text};
    words_each_moved(relocation, text, prefix_word, &renaming);
    return finish(&renaming);
}
