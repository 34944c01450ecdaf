/* What a string constant is for, judged by the call that takes it off the stack. */
#pragma once

#include "jvm/bytecode.h"

typedef enum {
    PURPOSE_UNKNOWN,
    PURPOSE_LOOKUP,   /* to find a class or resource, or to test a class's own name */
    PURPOSE_MATCH,    /* to be compared with some other string, or listed */
    PURPOSE_PROPERTY, /* the name of a system property or environment variable */
    PURPOSE_SETTING,  /* for Spark's or Hadoop's configuration, or a data source's */
} Purpose;

/* Of the string that an ldc or ldc_w pushes. */
Purpose string_purpose(const ClassFile *file, const Code *code, Instruction previous,
                       Instruction push);
/* Whether a class looks anything up by name, or reads the names of classes. */
bool class_uses_reflection(const ClassFile *file);
