/* A method's Code attribute and its instructions. */
#pragma once

#include "jvm/classfile.h"

/* The instructions that name a constant, and athrow. */
enum {
    OP_LDC = 0x12,
    OP_LDC_W = 0x13,
    OP_LDC2_W = 0x14,
    OP_GETSTATIC = 0xb2,
    OP_PUTSTATIC = 0xb3,
    OP_GETFIELD = 0xb4,
    OP_PUTFIELD = 0xb5,
    OP_INVOKEVIRTUAL = 0xb6,
    OP_INVOKESPECIAL = 0xb7,
    OP_INVOKESTATIC = 0xb8,
    OP_INVOKEINTERFACE = 0xb9,
    OP_INVOKEDYNAMIC = 0xba,
    OP_NEW = 0xbb,
    OP_ANEWARRAY = 0xbd,
    OP_ATHROW = 0xbf,
    OP_CHECKCAST = 0xc0,
    OP_INSTANCEOF = 0xc1,
    OP_MULTIANEWARRAY = 0xc5,
};

typedef struct {
    const guint8 *instructions;
    guint32 size;
    guint32 offset; /* of the first instruction in the class file */
    guint16 max_stack;
    guint16 max_locals;
    const guint8 *handlers;
    guint handler_count;
    guint32 attributes_offset; /* for class_file_attributes */
} Code;

typedef struct {
    guint16 start;
    guint16 end;
    guint16 target;
    guint16 catch_type; /* a CONSTANT_Class, or 0 for all */
} Handler;

typedef struct {
    guint32 position; /* from the first instruction */
    guint32 size;
    guint8 opcode;
    guint16 constant; /* 0 unless it names one */
} Instruction;

/* False if the method has no code, or the attribute is cut off. */
bool code_of_method(const ClassFile *file, const ClassMember *method, Code *code);
Handler code_handler(const Code *code, guint position);
/* Start with a zeroed instruction. At a clean end, position equals the code's size; at an unknown
 * or cut-off instruction it is less. */
bool code_next(const Code *code, Instruction *instruction);
