/* The class file format: chapter 4 of the JVM specification. Parsing checks the constant pool's own
 * references and the bounds of members and attributes; it copies nothing. The accessors take any
 * index and answer a wrong one with an empty text or a zero. */
#pragma once

#include "base/error.h"
#include "jvm/cursor.h"

#include <string.h>

typedef enum {
    CONSTANT_NONE = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_BRIDGE = 0x0040,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

enum {
    CLASS_VERSION_OF_JAVA_0 = 44
}; /* Java 8 writes version 52 */

/* Modified UTF-8 inside a class file. It holds no NUL, and none follows it. */
typedef struct {
    const char *data;
    size_t size;
} Utf8;

static inline bool utf8_is(Utf8 text, const char *expected)
{
    return text.size == strlen(expected) && memcmp(text.data, expected, text.size) == 0;
}

typedef struct {
    guint32 offset; /* of access_flags; name_index is at +2, descriptor_index +4, attributes +6 */
    guint16 access;
    guint16 name_index;
    guint16 descriptor_index;
} ClassMember;

/* Offsets count from `data`. */
typedef struct {
    const guint8 *data; /* borrowed */
    size_t size;
    guint16 minor_version;
    guint16 major_version;
    guint pool_count;
    guint32 *pool;    /* the offset of each constant's tag; 0 where an index is unusable */
    guint32 pool_end; /* the offset of access_flags */
    guint16 access;
    guint16 this_class;
    guint16 super_class; /* 0 for Object and module-info */
    guint interface_count;
    guint field_count;
    guint method_count;
    ClassMember *fields;
    ClassMember *methods;
    guint32 attributes_offset; /* of the class's attributes_count */
} ClassFile;

/* An error is an ERROR_INPUT that names neither file nor entry. */
ClassFile *class_file_parse(const void *data, size_t size, GError **error);
void class_file_free(ClassFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassFile, class_file_free)

ConstantTag class_file_tag(const ClassFile *file, guint index);
/* The first (0) or second (1) 16-bit operand of a constant that has it. A method handle's are its
 * kind and its reference. */
guint16 class_file_operand(const ClassFile *file, guint index, guint which);
Utf8 class_file_utf8(const ClassFile *file, guint index);
/* Of a CONSTANT_String. */
Utf8 class_file_string(const ClassFile *file, guint index);
/* Of a CONSTANT_Class: java/lang/String, or an array's descriptor. */
Utf8 class_file_class_name(const ClassFile *file, guint index);
/* The CONSTANT_Class index of the nth direct superinterface. */
guint16 class_file_interface(const ClassFile *file, guint position);

typedef struct {
    Utf8 owner; /* empty for CONSTANT_Dynamic and CONSTANT_InvokeDynamic */
    Utf8 name;
    Utf8 descriptor;
} MemberReference;

MemberReference class_file_reference(const ClassFile *file, guint index);

typedef struct {
    Utf8 name;
    guint32 offset; /* of the content, after attribute_length */
    Cursor content;
} Attribute;

typedef struct {
    const ClassFile *file;
    Cursor cursor;
    guint left;
} Attributes;

/* Over the list whose attributes_count lies at `offset`. */
Attributes class_file_attributes(const ClassFile *file, guint32 offset);
bool attributes_next(Attributes *attributes, Attribute *attribute);
bool class_file_find_attribute(const ClassFile *file, guint32 offset, const char *name,
                               Attribute *attribute);

static inline guint32 class_member_attributes(const ClassMember *member)
{
    return member->offset + 6;
}

/* Whether it declares public static void main(String[]). */
bool class_file_has_main(const ClassFile *file);

typedef void (*ClassNameVisitor)(Utf8 name, void *context);
/* Each class named in a field or method descriptor. */
void descriptor_each_class(Utf8 descriptor, ClassNameVisitor visit, void *context);
/* Each class named by a constant or by a member's descriptor, arrays by their element; a name may
 * come more than once. */
void class_file_each_class(const ClassFile *file, ClassNameVisitor visit, void *context);
