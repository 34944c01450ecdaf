#include "adopt/gradle_script.h"

#include <string.h>

typedef struct {
    bool is_understood;
    bool has_block;
    size_t offset; /* the block's closing brace, or where the block belongs */
} Place;

static size_t after_space(const char *code, size_t at)
{
    return at + strspn(code + at, " \t\r\n;");
}

/* The brace that ends the block `name` if one starts at `at`; `at` if none does; 0 if it is open.
 */
static size_t block_end(const char *code, size_t at, const char *name)
{
    if (!g_str_has_prefix(code + at, name))
        return at;
    size_t brace = after_space(code, at + strlen(name));
    if (code[brace] != '{')
        return at;
    for (int depth = 0; code[brace]; brace++) {
        depth += (code[brace] == '{') - (code[brace] == '}');
        if (depth == 0)
            break;
    }
    return brace;
}

/* The start of the next line, unless code or an unfinished comment comes first. */
static size_t after_line(const Source *script, size_t at)
{
    const char *text = script->text->str;
    size_t rest = at + strspn(text + at, " \t\r;");
    if (g_str_has_prefix(text + rest, "//"))
        rest += strcspn(text + rest, "\n");
    return text[rest] == '\n' ? rest + 1 : at;
}

/* Above the first statement and its comment, but below a header that a blank line sets apart. */
static size_t after_header(const Source *script)
{
    const char *text = script->text->str;
    size_t first_code = after_space(script->code, 0);
    size_t place = g_str_has_prefix(text, "#!") ? strcspn(text, "\n") + 1 : 0;
    bool is_in_comment = false;
    for (size_t at = 0; at < first_code; at++) {
        if (!strncmp(text + at, "/*", 2) || !strncmp(text + at, "*/", 2))
            is_in_comment = text[at] == '/';
        size_t next = at + 1 + (text[at + 1] == '\r');
        if (!is_in_comment && text[at] == '\n' && text[next] == '\n')
            place = next + 1;
    }
    return MIN(place, script->text->len);
}

/* `earlier` names the block that has to come before the wanted one. */
static Place locate(const Source *script, const char *wanted, const char *earlier)
{
    const char *code = script->code;
    Place place = {.offset = after_header(script)};
    size_t at = after_space(code, 0);
    while (code[at]) {
        size_t end = block_end(code, at, wanted);
        if (end > at)
            return (Place){.is_understood = code[end] == '}', .has_block = true, .offset = end};
        end = block_end(code, at, earlier);
        if (end > at && !code[end])
            return place;
        if (end > at)
            end++;
        else if (g_str_has_prefix(code + at, "import ") || g_str_has_prefix(code + at, "@file:"))
            end = at + strcspn(code + at, ";\n");
        else
            break;
        /* A comment may follow the statement and run over lines: go back to its last character. */
        while (g_ascii_isspace(code[end - 1]))
            end--;
        place.offset = after_line(script, end);
        at = after_space(code, end);
    }
    g_autofree char *later = g_strdup_printf("^%s\\s*\\{", wanted);
    place.is_understood =
        !g_regex_match_simple(later, code + at, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    return place;
}

static void add_to_block(Adoption *adoption, Source *script, const char *block, const char *earlier,
                         const char *line, const char *summary)
{
    g_autofree char *whole = g_strdup_printf("%s {\n\t%s}\n", block, line);
    Place place = locate(script, block, earlier);
    if (!source_is_editable(script)) {
        adoption_paste(adoption, script->path, whole, "it is not in UTF-8");
    } else if (!place.is_understood) {
        adoption_paste(adoption, script->path, whole,
                       "this block is not closed, or comes after other code");
    } else {
        const char *next = script->text->str + place.offset;
        bool needs_gap = *next && *next != '\n' && *next != '\r';
        g_autofree char *spaced = g_strconcat(whole, needs_gap ? "\n" : "", NULL);
        source_insert(script, place.offset, place.has_block ? line : spaced, place.has_block);
        adoption_save(adoption, script, whole, summary);
    }
}

static bool is_kotlin(const Source *script)
{
    return g_str_has_suffix(script->path, ".kts");
}

bool gradle_script_add_loader(Adoption *adoption, const char *path, const char *loader,
                              GError **error)
{
    g_autoptr(Source) script = source_read(path, SYNTAX_JVM, error);
    if (!script)
        return false;
    g_autofree char *line = is_kotlin(script) ? g_strdup_printf("apply(from = \"%s\")\n", loader)
                                              : g_strdup_printf("apply from: '%s'\n", loader);
    if (!strstr(script->words, loader))
        add_to_block(adoption, script, "buildscript", "pluginManagement", line, "loads the plugin");
    return true;
}

static void advise(Adoption *adoption, const Source *script)
{
    const char *path = script->path;
    if (source_has(script, "\\.shadow['\"]|\\bshadowJar\\b"))
        adoption_note(adoption,
                      "%s still applies Shadow. jarferry packs the plain jar, so you can remove "
                      "Shadow and its shadowJar block.",
                      path);
    if (source_has(script, "\\bzipTree\\b") && source_has(script, "[rR]untime|[cC]ompile"))
        adoption_note(adoption,
                      "%s seems to unpack the dependencies into a jar. Remove that: if it is the "
                      "`jar` task, the job's jar stays fat.",
                      path);
    if (source_has(script, "Class-Path"))
        adoption_note(adoption,
                      "%s writes a Class-Path. jarferry writes its own, so you can remove it, and "
                      "any task that copies or zips the jars.",
                      path);
}

bool gradle_script_add_plugin(Adoption *adoption, const char *path, GError **error)
{
    g_autoptr(Source) script = source_read(path, SYNTAX_JVM, error);
    if (!script)
        return false;
    if (source_has(script, "\\b(id|plugin)\\s*[(:=]?\\s*['\"]jarferry['\"]"))
        return true;
    const char *line = "id(\"jarferry\")\n";
    if (!is_kotlin(script) && !source_has(script, "\\bid\\("))
        line = source_has(script, "\\bid \"") ? "id \"jarferry\"\n" : "id 'jarferry'\n";
    add_to_block(adoption, script, "plugins", "buildscript", line, "applies the plugin");
    advise(adoption, script);

    g_free(adoption->main_class);
    adoption->main_class = source_find(script, "\\bshadowJar\\b[^}]*['\"]Main-Class['\"]\\]?\\s*"
                                               "(?::|=|to|,)\\s*['\"]([\\w.]+)['\"]");
    return true;
}
