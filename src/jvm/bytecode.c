#include "jvm/bytecode.h"

enum {
    OP_IINC = 0x84,
    OP_TABLESWITCH = 0xaa,
    OP_LOOKUPSWITCH = 0xab,
    OP_WIDE = 0xc4
};

/* Each opcode's size in bytes, sixteen a row; 0 where the operands decide. */
static const char fixed_sizes[] = "1111111111111111"
                                  "2323322222111111"
                                  "1111111111111111"
                                  "1111112222211111"
                                  "1111111111111111"
                                  "1111111111111111"
                                  "1111111111111111"
                                  "1111111111111111"
                                  "1111311111111111"
                                  "1111111113333333"
                                  "3333333332001111"
                                  "1133333335532311"
                                  "3311043355";

bool code_of_method(const ClassFile *file, const ClassMember *method, Code *code)
{
    Attribute attribute;
    if (!class_file_find_attribute(file, class_member_attributes(method), "Code", &attribute))
        return false;
    Cursor *in = &attribute.content;
    code->max_stack = cursor_u16(in);
    code->max_locals = cursor_u16(in);
    code->size = cursor_u32(in);
    code->offset = (guint32)(in->at - file->data);
    code->instructions = cursor_take(in, code->size);
    code->handler_count = cursor_u16(in);
    code->handlers = cursor_take(in, 8 * (size_t)code->handler_count);
    code->attributes_offset = (guint32)(in->at - file->data);
    cursor_u16(in);
    return !in->overrun;
}

Handler code_handler(const Code *code, guint position)
{
    const guint8 *at = code->handlers + 8 * (size_t)position;
    return (Handler){bytes_u16(at), bytes_u16(at + 2), bytes_u16(at + 4), bytes_u16(at + 6)};
}

/* 0 if it is unknown or malformed. */
static guint64 instruction_size(const Code *code, guint32 position)
{
    Cursor in = cursor_over(code->instructions + position, code->size - position);
    guint8 opcode = cursor_u8(&in);
    if (opcode >= sizeof fixed_sizes - 1)
        return 0;
    if (fixed_sizes[opcode] != '0')
        return (guint64)(fixed_sizes[opcode] - '0');
    if (opcode == OP_WIDE)
        return cursor_u8(&in) == OP_IINC ? 6 : 4;
    guint32 head = 1 + (3 - position % 4) + 4; /* the opcode, the padding and the default */
    cursor_take(&in, head - 1);
    gint64 first = (gint32)cursor_u32(&in);
    if (opcode == OP_LOOKUPSWITCH)
        return first < 0 ? 0 : head + 4 + 8 * (guint64)first;
    gint64 last = (gint32)cursor_u32(&in);
    return last < first ? 0 : head + 8 + 4 * (guint64)(last - first + 1);
}

static bool has_wide_constant(guint8 opcode)
{
    return opcode == OP_LDC_W || opcode == OP_LDC2_W ||
           (opcode >= OP_GETSTATIC && opcode <= OP_NEW) || opcode == OP_ANEWARRAY ||
           opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF || opcode == OP_MULTIANEWARRAY;
}

bool code_next(const Code *code, Instruction *instruction)
{
    guint32 position = instruction->position + instruction->size;
    *instruction = (Instruction){.position = position};
    if (position >= code->size)
        return false;
    guint64 size = instruction_size(code, position);
    if (size == 0 || size > code->size - position)
        return false;
    const guint8 *at = code->instructions + position;
    instruction->size = (guint32)size;
    instruction->opcode = at[0];
    if (at[0] == OP_LDC)
        instruction->constant = at[1];
    else if (has_wide_constant(at[0]))
        instruction->constant = bytes_u16(at + 1);
    return true;
}
