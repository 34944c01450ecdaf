/* What the linker needs of one class: its declarations and what each method uses. An outline is one
 * block without pointers, so any thread can make it and the cache can hold it. */
#pragma once

#include "jvm/classfile.h"
#include "linkage/hash.h"

typedef enum {
    OUTLINE_DECLARATIONS, /* for Spark and the JDK, whose code is not walked */
    OUTLINE_CODE,         /* for dependencies: uses too, except those of java.* */
    OUTLINE_ALL,          /* for the application: every use, and texts that could name a class */
} OutlineDepth;

typedef enum {
    USE_GET_STATIC,
    USE_PUT_STATIC,
    USE_GET_FIELD,
    USE_PUT_FIELD,
    USE_INVOKE_VIRTUAL,
    USE_INVOKE_SPECIAL,
    USE_INVOKE_STATIC,
    USE_INVOKE_INTERFACE,
    USE_NEW,
    USE_CLASS,          /* a cast, a test, an array or a method type */
    USE_CLASS_CONSTANT, /* X.class */
    USE_CATCH,          /* the verifier loads these, whichever methods run */
    USE_LAMBDA,         /* the type is the interface, the signature what the lambda implements */
    USE_TEXT,
} UseKind;

/* The errors that a handler around a use is written for. */
enum {
    CATCHES_NO_CLASS = 1 << 0,
    CATCHES_NO_METHOD = 1 << 1,
    CATCHES_NO_FIELD = 1 << 2,
    CATCHES_ILLEGAL_ACCESS = 1 << 3,
    CATCHES_CLASS_CHANGE = 1 << 4,
    /* Throwable or Error, with no throw after it. It may be there to report, not to probe. */
    CATCHES_ANYTHING = 1 << 5,
};

typedef struct {
    Signature signature;
    guint16 type;
    guint16 constant; /* in the class file, for the wording of a finding */
    guint8 kind;
    guint8 catches;
    guint8 names_interface; /* it is a CONSTANT_InterfaceMethodref */
    guint8 is_constructor;
} Use;

typedef struct {
    guint64 hash;
    guint64 name; /* for outline_text */
} OutlineType;

/* Marks constructors and class initialisers, with a bit that no member's flags use. */
enum {
    ACC_INITIALIZER = 0x8000
};

typedef struct {
    Signature signature;
    guint32 name; /* for outline_text; empty in OUTLINE_DECLARATIONS */
    guint32 first_use;
    guint32 use_count;
    guint32 access;
} Member;

/* Types come in this order: the superclass, the interfaces, the permitted subclasses, the rest.
 * Members are the fields and then the methods, in the class file's order. */
typedef struct {
    guint64 name_hash;
    guint64 nest_hash; /* of the nest's host */
    guint64 sieve[4];  /* a bit for each signature, so that most misses touch only the header */
    guint32 size;
    guint32 field_count;
    guint32 member_count;
    guint32 slot_count;
    guint32 use_count;
    guint32 type_count;
    guint32 superclass_count;
    guint32 interface_count;
    guint32 permitted_count;
    guint16 access;
    guint16 major_version;
} Outline;

/* Free it with g_free. An error names neither file nor entry. */
Outline *outline_make(const void *data, size_t size, OutlineDepth depth, GError **error);

static inline const Member *outline_members(const Outline *outline)
{
    return (const Member *)(outline + 1);
}

static inline const Use *outline_uses(const Outline *outline)
{
    return (const Use *)(outline_members(outline) + outline->member_count);
}

static inline const OutlineType *outline_types(const Outline *outline)
{
    return (const OutlineType *)(outline_uses(outline) + outline->use_count);
}

const char *outline_text(const Outline *outline, guint64 offset);
/* The field or method, or NULL. */
const Member *outline_find(const Outline *outline, Signature signature);
