/* An image is in the machine's byte order: a header, the two tables of a perfect hash, locations,
 * strings, and then the resources. A location is a list of big-endian attributes, each led by a
 * byte with its kind and length. A class is named /MODULE/PARENT/BASE.class, and the resource
 * /packages/PACKAGE lists the modules that may hold a package. */
#include "jvm/jimage.h"

#include "jvm/cursor.h"

#include <string.h>

#define IMAGE_MAGIC 0xCAFEDADAU
#define HASH_PRIME 0x01000193U

enum {
    HEADER_TABLE_LENGTH = 16,
    HEADER_LOCATIONS = 20,
    HEADER_STRINGS = 24,
    HEADER_SIZE = 28
};
enum {
    END,
    MODULE,
    PARENT,
    BASE,
    EXTENSION,
    OFFSET,
    PACKED_SIZE,
    SIZE,
    ATTRIBUTE_KINDS
};

typedef struct {
    const guint8 *data;
    guint64 size;
    guint32 table_length;
    guint64 locations;
    guint64 strings;
    guint64 resources;
} Image;

static guint32 word_at(const Image *image, guint64 offset)
{
    guint32 word = 0;
    if (offset + sizeof word <= image->size)
        memcpy(&word, image->data + offset, sizeof word);
    return word;
}

static const char *string_at(const Image *image, guint64 offset)
{
    if (offset >= image->resources - image->strings)
        return "";
    const guint8 *start = image->data + image->strings + offset;
    return memchr(start, 0, image->resources - image->strings - offset) ? (const char *)start : "";
}

static guint32 name_slot(const Image *image, const char *name, guint32 seed)
{
    for (; *name; name++)
        seed = (seed * HASH_PRIME) ^ (guint8)*name;
    return (seed & G_MAXINT32) % image->table_length;
}

static bool location_is(const Image *image, const guint64 *location, const char *name)
{
    const char *parent = string_at(image, location[PARENT]);
    const char *extension = string_at(image, location[EXTENSION]);
    g_autofree char *full =
        g_strconcat("/", string_at(image, location[MODULE]), "/", parent, *parent ? "/" : "",
                    string_at(image, location[BASE]), *extension ? "." : "", extension, NULL);
    return strcmp(full, name) == 0;
}

static bool find_resource(const Image *image, const char *name, guint64 *offset, guint64 *size)
{
    gint32 redirect =
        (gint32)word_at(image, HEADER_SIZE + 4ULL * name_slot(image, name, HASH_PRIME));
    guint64 slot =
        redirect < 0 ? (guint64)(-1 - redirect) : name_slot(image, name, (guint32)redirect);

    Cursor in = cursor_over(image->data + image->locations, image->strings - image->locations);
    cursor_take(&in, word_at(image, HEADER_SIZE + 4 * (image->table_length + slot)));
    guint64 location[ATTRIBUTE_KINDS] = {0};
    for (guint8 lead; (lead = cursor_u8(&in)) >> 3 != END && lead >> 3 < ATTRIBUTE_KINDS;)
        for (int left = (lead & 7) + 1; left > 0; left--)
            location[lead >> 3] = location[lead >> 3] << 8 | cursor_u8(&in);

    guint64 room = image->size - image->resources;
    *offset = image->resources + location[OFFSET];
    *size = location[SIZE];
    return !location[PACKED_SIZE] && location[OFFSET] <= room && *size <= room - location[OFFSET] &&
           location_is(image, location, name);
}

static bool read_header(GBytes *bytes, Image *image)
{
    image->data = g_bytes_get_data(bytes, NULL);
    image->size = g_bytes_get_size(bytes);
    image->table_length = word_at(image, HEADER_TABLE_LENGTH);
    image->locations = HEADER_SIZE + 8ULL * image->table_length;
    image->strings = image->locations + word_at(image, HEADER_LOCATIONS);
    image->resources = image->strings + word_at(image, HEADER_STRINGS);
    return word_at(image, 0) == IMAGE_MAGIC && image->table_length > 0 &&
           image->resources <= image->size;
}

GBytes *jimage_find_class(GBytes *bytes, const char *class_name)
{
    Image image;
    const char *slash = strrchr(class_name, '/');
    if (!slash || !read_header(bytes, &image))
        return NULL;
    g_autofree char *package = g_strdelimit(g_strndup(class_name, slash - class_name), "/", '.');
    g_autofree char *listing = g_strconcat("/packages/", package, NULL);
    guint64 modules;
    guint64 modules_size;
    if (!find_resource(&image, listing, &modules, &modules_size))
        return NULL;

    /* Each module is a word of flags and the offset of its name. */
    for (guint64 at = 0; at + 8 <= modules_size; at += 8) {
        const char *module = string_at(&image, word_at(&image, modules + at + 4));
        g_autofree char *name = g_strconcat("/", module, "/", class_name, ".class", NULL);
        guint64 offset;
        guint64 size;
        if (find_resource(&image, name, &offset, &size))
            return g_bytes_new_from_bytes(bytes, offset, size);
    }
    return NULL;
}
