/* Renames the classes in one text. Each function returns NULL for a text that stays as it is. */
#pragma once

#include "relocate/relocation.h"

/* Visits each class in a descriptor or generic signature; a member class by its outer class. */
void signature_each_class(Utf8 signature, ClassNameVisitor visit, void *context);
/* The first moved class in one; empty if there is none. */
Utf8 signature_first_moved(const Relocation *relocation, Utf8 signature);

GString *rename_in_signature(const Relocation *relocation, Utf8 signature);
/* The name of a CONSTANT_Class, which may be an array's descriptor. */
GString *rename_class(const Relocation *relocation, Utf8 name);
/* A string that is, or starts, the name of a moved class or resource in any of the spellings that
 * reflection and class loaders take. A package's bare name counts only with `packages_too`, as it
 * often doubles as a Maven group or a namespace. */
GString *rename_literal(const Relocation *relocation, Utf8 literal, bool packages_too);
/* Whether it names a moved entry that is in no folder, and so could as well be a word or a file. */
bool literal_is_bare(const Relocation *relocation, Utf8 literal);
/* Both take each whole word of a text that is a moved class's name, with dots. */
void words_each_moved(const Relocation *relocation, Utf8 text, ClassNameVisitor visit,
                      void *context);
GString *rename_words(const Relocation *relocation, Utf8 text);
