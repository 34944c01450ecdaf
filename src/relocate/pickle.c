/* The annotation holds seven bits a character, lowest first, each character raised by one modulo
 * 128. Decoded, a pickle is: major, minor, entry count, then for each entry a tag byte, a size and
 * the content. Numbers have seven bits a byte, highest first, with the top bit set on all but the
 * last. A symbol's entry starts with a name and, except at the top, an owner, both given as
 * entry numbers. So a package moves by giving it a new owner, made of entries added at the end. */
#include "relocate/pickle.h"

enum {
    TAG_TERM_NAME = 1,
    TAG_TYPE_NAME = 2,
    TAG_CLASS = 6,
    TAG_MODULE = 7,
    TAG_EXTERNAL = 9,
    TAG_EXTERNAL_MODULE_CLASS = 10,
    MOST_OWNERS = 64,
};

#define NO_OWNER G_MAXUINT32

typedef struct {
    guint8 tag;
    Utf8 content;
} Entry;

typedef struct {
    guint32 name;
    guint32 owner;
    Utf8 rest;
} Symbol;

typedef struct {
    GArray *entries; /* Entry */
    GString *added;
    guint32 count;        /* with the added entries */
    GHashTable *packages; /* path -> the number of its added entry */
} Pickle;

static GString *decode(Utf8 text)
{
    GString *out = g_string_sized_new(text.size);
    guint bits = 0;
    guint count = 0;
    for (size_t i = 0; i < text.size; i++) {
        guint letter = (guint8)text.data[i];
        if (letter == 0xc0) { /* how modified UTF-8 starts a zero */
            letter = 0;
            i++;
        }
        bits |= ((letter + 0x7f) & 0x7f) << count;
        count += 7;
        if (count >= 8) {
            g_string_append_c(out, (char)(bits & 0xff));
            bits >>= 8;
            count -= 8;
        }
    }
    return out;
}

static GString *encode(const GString *bytes)
{
    GString *out = g_string_sized_new(bytes->len * 8 / 7 + 64);
    guint bits = 0;
    int count = 0;
    for (size_t i = 0; i < bytes->len || count > 0; bits >>= 7, count -= 7) {
        if (count < 7 && i < bytes->len) {
            bits |= (guint)(guint8)bytes->str[i++] << count;
            count += 8;
        }
        guint letter = (bits + 1) & 0x7f;
        if (letter)
            g_string_append_c(out, (char)letter);
        else
            g_string_append(out, "\xc0\x80");
    }
    return out;
}

static guint32 read_number(Cursor *in)
{
    guint32 number = 0;
    guint8 byte;
    do {
        byte = cursor_u8(in);
        number = number << 7 | (byte & 0x7fU);
    } while (byte & 0x80);
    return number;
}

static void write_number(GString *out, guint32 number)
{
    for (int shift = 28; shift > 0; shift -= 7)
        if (number >> shift)
            g_string_append_c(out, (char)(0x80 | ((number >> shift) & 0x7f)));
    g_string_append_c(out, (char)(number & 0x7f));
}

static void write_entry(GString *out, guint8 tag, Utf8 content)
{
    g_string_append_c(out, (char)tag);
    write_number(out, (guint32)content.size);
    g_string_append_len(out, content.data, (gssize)content.size);
}

static void write_symbol(GString *out, guint8 tag, Symbol symbol)
{
    g_autoptr(GString) content = g_string_new(NULL);
    write_number(content, symbol.name);
    if (symbol.owner != NO_OWNER)
        write_number(content, symbol.owner);
    g_string_append_len(content, symbol.rest.data, (gssize)symbol.rest.size);
    write_entry(out, tag, (Utf8){content->str, content->len});
}

static bool read_symbol(const Pickle *pickle, guint32 number, Symbol *symbol)
{
    if (number >= pickle->entries->len)
        return false;
    const Entry *entry = &g_array_index(pickle->entries, Entry, number);
    if (entry->tag != TAG_CLASS && entry->tag != TAG_MODULE && entry->tag != TAG_EXTERNAL &&
        entry->tag != TAG_EXTERNAL_MODULE_CLASS)
        return false;
    Cursor in = cursor_over(entry->content.data, entry->content.size);
    symbol->name = read_number(&in);
    symbol->owner = cursor_left(&in) ? read_number(&in) : NO_OWNER;
    symbol->rest = (Utf8){(const char *)in.at, cursor_left(&in)};
    if (in.overrun || symbol->name >= pickle->entries->len)
        return false;
    guint8 tag = g_array_index(pickle->entries, Entry, symbol->name).tag;
    return tag == TAG_TERM_NAME || tag == TAG_TYPE_NAME;
}

/* The symbol's name after those of its owners, with slashes between. */
static bool read_path(const Pickle *pickle, guint32 number, GString *path)
{
    g_string_truncate(path, 0);
    for (guint depth = 0; number != NO_OWNER; depth++) {
        Symbol symbol;
        if (depth == MOST_OWNERS || !read_symbol(pickle, number, &symbol))
            return false;
        number = symbol.owner;
        Utf8 text = g_array_index(pickle->entries, Entry, symbol.name).content;
        if (text.size > G_MAXUINT16)
            return false;
        if (depth > 0)
            g_string_prepend_c(path, '/');
        g_string_prepend_len(path, text.data, (gssize)text.size);
    }
    return true;
}

/* The entry for a package, added with those for the packages around it. */
static guint32 add_package(Pickle *pickle, const char *path)
{
    guint32 owner = NO_OWNER;
    for (const char *name = path; *name;) {
        size_t size = strcspn(name, "/");
        char *key = g_strndup(path, (size_t)(name - path) + size);
        guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(pickle->packages, key));
        if (!known) {
            write_entry(pickle->added, TAG_TERM_NAME, (Utf8){name, size});
            write_symbol(pickle->added, TAG_EXTERNAL_MODULE_CLASS,
                         (Symbol){pickle->count, owner, utf8_of("")});
            known = pickle->count + 1;
            pickle->count += 2;
        }
        g_hash_table_insert(pickle->packages, key, GUINT_TO_POINTER(known));
        owner = known;
        name += size + (name[size] == '/');
    }
    return owner;
}

/* The package that must own the symbol from now on, or NULL if its owner stays right. */
static char *new_owner(const Relocation *relocation, const GString *path)
{
    Utf8 whole = {path->str, path->len};
    Utf8 package = entry_package(path->str);
    if (relocation_moves_package(relocation, whole))
        return g_strdup_printf(RELOCATION_PREFIX "%.*s", (int)package.size, package.data);
    if (!relocation_moves_package(relocation, package) || relocation_moves_class(relocation, whole))
        return NULL;
    g_autofree char *object = g_strconcat(path->str, "$", NULL);
    /* Its package moves and it does not, so it needs that package under the old name. */
    return relocation_moves_class(relocation, utf8_of(object)) ? NULL : utf8_copy(package);
}

static bool read_entries(Cursor *in, GArray *entries)
{
    for (guint32 left = read_number(in); left > 0 && !in->overrun; left--) {
        Entry entry = {.tag = cursor_u8(in)};
        entry.content.size = read_number(in);
        entry.content.data = (const char *)cursor_take(in, entry.content.size);
        g_array_append_val(entries, entry);
    }
    return !in->overrun;
}

GString *pickle_relocate(const Relocation *relocation, Utf8 text)
{
    g_autoptr(GString) bytes = decode(text);
    Cursor in = cursor_over(bytes->str, bytes->len);
    guint32 major = read_number(&in);
    guint32 minor = read_number(&in);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    if (!read_entries(&in, entries))
        return NULL;

    g_autoptr(GString) added = g_string_new(NULL);
    g_autoptr(GHashTable) packages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Pickle pickle = {entries, added, entries->len, packages};
    g_autoptr(GString) body = g_string_sized_new(bytes->len + 64);
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint32 i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *package = read_path(&pickle, i, path) ? new_owner(relocation, path) : NULL;
        Symbol symbol;
        if (package && read_symbol(&pickle, i, &symbol)) {
            symbol.owner = add_package(&pickle, package);
            write_symbol(body, entry->tag, symbol);
        } else {
            write_entry(body, entry->tag, entry->content);
        }
    }
    if (added->len == 0)
        return NULL;

    g_autoptr(GString) out = g_string_sized_new(body->len + added->len + 16);
    write_number(out, major);
    write_number(out, minor);
    write_number(out, pickle.count);
    g_string_append_len(out, body->str, (gssize)body->len);
    g_string_append_len(out, added->str, (gssize)added->len);
    return encode(out);
}
