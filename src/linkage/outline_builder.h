/* Shared by outline.c, which reads the declarations, and outline_uses.c, which reads the code. */
#pragma once

#include "linkage/outline.h"

typedef struct {
    guint32 type;    /* of a class or text: its type counted from 1, once known */
    guint32 used_in; /* the method that used it last, counted from 1 */
    guint16 used_as; /* and how */
} ConstantNote;

typedef struct {
    const ClassFile *file;
    bool has_code;
    bool has_all;
    GArray *types;
    GArray *uses;
    GString *texts;
    guint64 *hashes; /* of the texts among the constants, once known */
    ConstantNote *constants;
    Cursor *bootstraps;
    guint bootstrap_count;
    guint32 method_number;
    guint64 effort;
} OutlineBuilder;

guint builder_add_type(OutlineBuilder *builder, Utf8 name);
Signature builder_signature(OutlineBuilder *builder, guint name_index, guint descriptor_index);

void builder_index_bootstraps(OutlineBuilder *builder, Cursor attribute);
/* False if the code is malformed. */
bool builder_add_uses(OutlineBuilder *builder, const ClassMember *method);
