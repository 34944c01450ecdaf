#include "adopt/gradle_script.h"

#include <string.h>

typedef struct {
    const char *block;
    const char *earlier; /* the block that has to come before it */
    const char *line;
    const char *after_code; /* serves instead where the block may not follow other code */
    const char *summary;
} Addition;

static size_t after_space(const char *code, size_t at)
{
    return at + strspn(code + at, " \t\r\n;");
}

/* The brace that ends the block `name` if one starts at `at`; `at` if none does; the text's end if
 * it is open.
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

/* Past the imports and the block `earlier`, if they lead the script. *code_start is what follows.
 */
static size_t after_head(const Source *script, const char *earlier, size_t *code_start)
{
    const char *code = script->code;
    size_t place = after_header(script);
    size_t at = after_space(code, 0);
    while (code[at]) {
        size_t end = block_end(code, at, earlier);
        if (end > at && code[end])
            end++;
        else if (g_str_has_prefix(code + at, "import ") || g_str_has_prefix(code + at, "@file:"))
            end = at + strcspn(code + at, ";\n");
        else
            break;
        /* A comment may follow the statement and run over lines: go back to its last character. */
        while (g_ascii_isspace(code[end - 1]))
            end--;
        place = after_line(script, end);
        at = after_space(code, end);
    }
    *code_start = at;
    return place;
}

/* The end of the first such block from `at` on that lies in no other, or 0 if there is none. */
static size_t find_block(const char *code, size_t at, const char *name)
{
    for (int depth = 0; code[at]; at++) {
        bool starts_statement = depth == 0 && (at == 0 || strchr(" \t\r\n;}", code[at - 1]));
        if (starts_statement && block_end(code, at, name) > at)
            return block_end(code, at, name);
        depth += (code[at] == '{') - (code[at] == '}');
    }
    return 0;
}

static bool is_kotlin(const Source *script)
{
    return g_str_has_suffix(script->path, ".kts");
}

static void insert_apart(Source *script, size_t offset, const char *lines)
{
    const char *next = script->text->str + offset;
    bool needs_gap = *next && *next != '\n' && *next != '\r';
    g_autofree char *spaced = g_strconcat(lines, needs_gap ? "\n" : "", NULL);
    source_insert(script, offset, spaced, 0);
}

static void add_line(Adoption *adoption, Source *script, const Addition *addition)
{
    const char *code = script->code;
    g_autofree char *whole = g_strdup_printf("%s {\n\t%s}\n", addition->block, addition->line);
    size_t code_start;
    size_t head_end = after_head(script, addition->earlier, &code_start);
    size_t own_end = find_block(code, code_start, addition->block);
    size_t late_end = find_block(code, code_start, addition->earlier);
    if (!source_is_editable(script) || (own_end && !code[own_end]) ||
        (late_end && !code[late_end])) {
        adoption_paste(adoption, script->path, whole,
                       source_is_editable(script) ? "a block in it is not closed"
                                                  : "it is not in UTF-8");
        return;
    }
    if (own_end)
        source_insert(script, own_end, addition->line, 1);
    else if (late_end)
        insert_apart(script, after_line(script, late_end + 1),
                     addition->after_code ? addition->after_code : whole);
    else
        insert_apart(script, head_end, whole);
    adoption_save(adoption, script, whole, addition->summary);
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
        add_line(adoption, script,
                 &(Addition){"buildscript", "pluginManagement", line, NULL, "loads the plugin"});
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
    const char *after_code = is_kotlin(script) ? NULL : "apply plugin: 'jarferry'\n";
    add_line(adoption, script,
             &(Addition){"plugins", "buildscript", line, after_code, "applies the plugin"});
    advise(adoption, script);

    g_free(adoption->main_class);
    adoption->main_class = source_find(script, "\\bshadowJar\\b[^}]*['\"]Main-Class['\"]\\]?\\s*"
                                               "(?::|=|to|,)\\s*['\"]([\\w.]+)['\"]");
    return true;
}
