/* Rewrites one class file. */
#pragma once

#include "relocate/literals.h"

/* *result stays NULL if the class needs no change. A class that cannot hold the new names is an
 * ERROR_VERDICT, which names neither the class nor its jar. */
bool class_relocate(const Relocation *relocation, const ClassFile *file, Author author,
                    GBytes **result, GError **error);

/* Whether one of its strings holds a moved class's name, with dots. */
bool class_names_moved_class_in_text(const Relocation *relocation, const ClassFile *file);
/* Whether it refers to any class that neither moves nor is Java's own. */
bool class_looks_outside(const Relocation *relocation, const ClassFile *file);
/* Whether it refers to a class that its library leaves behind. */
bool class_uses_remains(const Relocation *relocation, const ClassFile *file);
/* The first moved class that it refers to, even in private; else empty. */
Utf8 class_first_moved_class(const Relocation *relocation, const ClassFile *file);
/* The first moved annotation that reflection shows on the class or its members; else empty. */
Utf8 class_first_moved_annotation(const Relocation *relocation, const ClassFile *file);

/* Fields, then methods. */
static inline const ClassMember *class_member_at(const ClassFile *file, guint position)
{
    return position < file->field_count ? &file->fields[position]
                                        : &file->methods[position - file->field_count];
}

/* The superclass at 0, then the interfaces. */
static inline Utf8 class_supertype_at(const ClassFile *file, guint position)
{
    return class_file_class_name(file, position ? class_file_interface(file, position - 1)
                                                : file->super_class);
}
