/* Where a class file uses a text that can name a class, and as what. One CONSTANT_Utf8 may serve
 * several sites that need different texts afterwards. */
#pragma once

#include "jvm/classfile.h"

typedef enum {
    SITE_CLASS = 1,
    SITE_SIGNATURE,          /* a descriptor or a generic signature */
    SITE_VISIBLE_ANNOTATION, /* the descriptor of an annotation that reflection shows */
    SITE_ANNOTATION_TEXT,    /* a string value */
    SITE_PICKLE,             /* the type of a ScalaSignature or ScalaLongSignature annotation */
} SiteKind;

typedef struct {
    guint32 offset; /* of the constant's index */
    SiteKind kind;
    /* For SITE_PICKLE: where the annotation ends, and where its attribute's content starts. */
    guint32 end;
    guint32 attribute;
} Site;

/* An array of Site, in the file's order. String constants are not among them. */
GArray *class_sites(const ClassFile *file);

static inline Utf8 site_text(const ClassFile *file, const Site *site)
{
    return class_file_utf8(file, bytes_u16(file->data + site->offset));
}
