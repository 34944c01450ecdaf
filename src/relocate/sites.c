/* The attributes are those of section 4.7 of the JVM specification. The others, such as
 * InnerClasses, NestMembers and StackMapTable, name classes only through CONSTANT_Class. */
#include "relocate/sites.h"

#include "jvm/bytecode.h"
#include "relocate/relocation.h"

enum {
    MOST_NESTING = 256
};

typedef struct {
    const ClassFile *file;
    GArray *sites;
    bool is_visible; /* of the annotations being read */
} Walk;

static guint32 offset_of(const Walk *walk, const Cursor *in)
{
    return (guint32)(in->at - walk->file->data);
}

static void add_site(Walk *walk, guint32 offset, SiteKind kind)
{
    Site site = {.offset = offset, .kind = kind};
    g_array_append_val(walk->sites, site);
}

static Utf8 take_site(Walk *walk, Cursor *in, SiteKind kind)
{
    guint32 offset = offset_of(walk, in);
    guint16 index = cursor_u16(in);
    if (!in->overrun)
        add_site(walk, offset, kind);
    return class_file_utf8(walk->file, index);
}

/* NOLINTBEGIN(misc-no-recursion): annotations nest, to a bounded depth */
static void walk_annotation(Walk *walk, Cursor *in, guint depth);

static void walk_value(Walk *walk, Cursor *in, SiteKind text_kind, guint depth)
{
    guint8 tag = cursor_u8(in);
    if (depth > MOST_NESTING) {
        cursor_take(in, cursor_left(in) + 1);
    } else if (tag == '@') {
        walk_annotation(walk, in, depth + 1);
    } else if (tag == '[') {
        for (guint left = cursor_u16(in); left > 0 && !in->overrun; left--)
            walk_value(walk, in, text_kind, depth + 1);
    } else if (tag == 's' || tag == 'c' || tag == 'e') {
        take_site(walk, in, tag == 's' ? text_kind : SITE_SIGNATURE);
        cursor_take(in, tag == 'e' ? 2 : 0);
    } else {
        cursor_u16(in);
    }
}

static void walk_annotation(Walk *walk, Cursor *in, guint depth)
{
    Utf8 type = take_site(walk, in, walk->is_visible ? SITE_VISIBLE_ANNOTATION : SITE_SIGNATURE);
    for (guint left = cursor_u16(in); left > 0 && !in->overrun; left--) {
        Utf8 element = class_file_utf8(walk->file, cursor_u16(in));
        /* Kotlin keeps the descriptors for its own reflection in this list. */
        bool is_kotlins = utf8_is(type, "Lkotlin/Metadata;") && utf8_is(element, "d2");
        walk_value(walk, in, is_kotlins ? SITE_SIGNATURE : SITE_ANNOTATION_TEXT, depth);
    }
}
/* NOLINTEND(misc-no-recursion) */

static void walk_annotations(Walk *walk, Cursor *in, guint32 attribute)
{
    for (guint left = cursor_u16(in); left > 0 && !in->overrun; left--) {
        guint first = walk->sites->len;
        walk_annotation(walk, in, 0);
        if (in->overrun || attribute < walk->file->attributes_offset)
            continue;
        Site *site = &g_array_index(walk->sites, Site, first);
        Utf8 type = site_text(walk->file, site);
        if (utf8_is(type, "Lscala/reflect/ScalaSignature;") ||
            utf8_is(type, "Lscala/reflect/ScalaLongSignature;"))
            *site = (Site){site->offset, SITE_PICKLE, offset_of(walk, in), attribute};
    }
}

/* Tables 4.7.20-A and 4.7.20-B. */
static void skip_type_target(Cursor *in)
{
    guint8 target = cursor_u8(in);
    size_t size = 2;
    if (target <= 0x01 || target == 0x16)
        size = 1;
    else if (target >= 0x13 && target <= 0x15)
        size = 0;
    else if (target == 0x40 || target == 0x41)
        size = 6 * (size_t)cursor_u16(in);
    else if (target >= 0x47)
        size = 3;
    cursor_take(in, size);
    cursor_take(in, 2 * (size_t)cursor_u8(in));
}

static void walk_attribute(Walk *walk, Attribute *attribute)
{
    Utf8 name = attribute->name;
    Cursor *in = &attribute->content;
    walk->is_visible = utf8_starts_with(name, "RuntimeVisible");
    bool is_annotations = walk->is_visible || utf8_starts_with(name, "RuntimeInvisible");
    if (utf8_is(name, "Signature")) {
        take_site(walk, in, SITE_SIGNATURE);
    } else if (utf8_is(name, "LocalVariableTable") || utf8_is(name, "LocalVariableTypeTable")) {
        for (guint left = cursor_u16(in); left > 0 && cursor_take(in, 6); left--) {
            take_site(walk, in, SITE_SIGNATURE);
            cursor_u16(in);
        }
    } else if (utf8_is(name, "AnnotationDefault")) {
        walk_value(walk, in, SITE_ANNOTATION_TEXT, 0);
    } else if (is_annotations && utf8_ends_with(name, "ParameterAnnotations")) {
        for (guint left = cursor_u8(in); left > 0; left--)
            walk_annotations(walk, in, 0);
    } else if (is_annotations && utf8_ends_with(name, "TypeAnnotations")) {
        for (guint left = cursor_u16(in); left > 0 && !in->overrun; left--) {
            skip_type_target(in);
            walk_annotation(walk, in, 0);
        }
    } else if (is_annotations) {
        walk_annotations(walk, in, attribute->offset);
    }
}

/* Returns the offset after the list. */
static guint32 walk_attributes(Walk *walk, guint32 offset)
{
    Attributes attributes = class_file_attributes(walk->file, offset);
    for (Attribute attribute; attributes_next(&attributes, &attribute);)
        walk_attribute(walk, &attribute);
    return offset_of(walk, &attributes.cursor);
}

static void walk_record(Walk *walk, Cursor *in)
{
    guint first = walk->sites->len;
    for (guint left = cursor_u16(in); left > 0 && cursor_left(in) >= 6; left--) {
        cursor_u16(in);
        take_site(walk, in, SITE_SIGNATURE);
        guint32 start = offset_of(walk, in);
        cursor_take(in, walk_attributes(walk, start) - start);
    }
    /* Only the class's own annotation is a pickle. */
    for (guint i = first; i < walk->sites->len; i++)
        if (g_array_index(walk->sites, Site, i).kind == SITE_PICKLE)
            g_array_index(walk->sites, Site, i).kind = SITE_SIGNATURE;
}

static void walk_members(Walk *walk, const ClassMember *members, guint count)
{
    for (guint i = 0; i < count; i++) {
        add_site(walk, members[i].offset + 4, SITE_SIGNATURE);
        walk_attributes(walk, class_member_attributes(&members[i]));
        Code code;
        if (code_of_method(walk->file, &members[i], &code))
            walk_attributes(walk, code.attributes_offset);
    }
}

GArray *class_sites(const ClassFile *file)
{
    Walk walk = {.file = file,
                 .sites = g_array_sized_new(FALSE, FALSE, sizeof(Site), file->pool_count)};
    for (guint i = 1; i < file->pool_count; i++) {
        ConstantTag tag = class_file_tag(file, i);
        if (tag == CONSTANT_CLASS)
            add_site(&walk, file->pool[i] + 1, SITE_CLASS);
        else if (tag == CONSTANT_METHOD_TYPE)
            add_site(&walk, file->pool[i] + 1, SITE_SIGNATURE);
        else if (tag == CONSTANT_NAME_AND_TYPE)
            add_site(&walk, file->pool[i] + 3, SITE_SIGNATURE);
    }
    walk_members(&walk, file->fields, file->field_count);
    walk_members(&walk, file->methods, file->method_count);
    walk_attributes(&walk, file->attributes_offset);
    Attribute record;
    if (class_file_find_attribute(file, file->attributes_offset, "Record", &record))
        walk_record(&walk, &record.content);
    return walk.sites;
}
