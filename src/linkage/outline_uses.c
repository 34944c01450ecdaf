/* What a method's code makes the JVM resolve, each use once. */
#include "jvm/bytecode.h"
#include "jvm/names.h"
#include "linkage/outline_builder.h"

#define TYPE_IGNORED G_MAXUINT32

enum {
    MOST_NESTED_CONSTANTS = 8,
    MOST_PROBES = 32,
    /* Bootstrap arguments and descriptors can be shared so that a small class is vast work. No
     * compiler's output comes near this many steps. */
    MOST_EFFORT = 1 << 21,
};

/* Where in the code a use stands. */
typedef struct {
    OutlineBuilder *builder;
    guint8 catches;
    guint depth;
} Site;

static void add_constant(Site site, guint index);

void builder_index_bootstraps(OutlineBuilder *builder, Cursor attribute)
{
    guint count = cursor_u16(&attribute);
    builder->bootstraps = g_renew(Cursor, builder->bootstraps, count);
    for (builder->bootstrap_count = 0; builder->bootstrap_count < count;) {
        Cursor start = attribute;
        cursor_u16(&attribute);
        cursor_take(&attribute, 2 * (size_t)cursor_u16(&attribute));
        if (attribute.overrun)
            return;
        builder->bootstraps[builder->bootstrap_count++] = start;
    }
}

/* Counted from 1, or TYPE_IGNORED. */
static guint32 type_named(OutlineBuilder *builder, Utf8 name)
{
    bool is_java = name.size > 5 && memcmp(name.data, "java/", 5) == 0;
    if (name.size == 0 || (is_java && !builder->has_all) || builder->types->len > G_MAXUINT16)
        return TYPE_IGNORED;
    builder->effort += name.size / 16;
    return builder_add_type(builder, name) + 1;
}

static void keep_name(Utf8 name, void *kept)
{
    *(Utf8 *)kept = name;
}

static Utf8 last_class_in(Utf8 descriptor)
{
    Utf8 name = {"", 0};
    descriptor_each_class(descriptor, keep_name, &name);
    return name;
}

static bool is_array(Utf8 name)
{
    return name.size > 0 && name.data[0] == '[';
}

static guint32 type_of_class(OutlineBuilder *builder, guint index)
{
    if (class_file_tag(builder->file, index) != CONSTANT_CLASS)
        return TYPE_IGNORED;
    ConstantNote *note = &builder->constants[index];
    if (!note->type) {
        Utf8 name = class_file_class_name(builder->file, index);
        note->type = type_named(builder, is_array(name) ? last_class_in(name) : name);
    }
    return note->type;
}

static bool is_first_use(Site site, guint index, UseKind kind)
{
    OutlineBuilder *builder = site.builder;
    if (class_file_tag(builder->file, index) == CONSTANT_NONE || ++builder->effort > MOST_EFFORT)
        return false;
    ConstantNote *note = &builder->constants[index];
    guint16 how = (guint16)(kind << 8 | site.catches);
    bool is_first = note->used_in != builder->method_number || note->used_as != how;
    note->used_in = builder->method_number;
    note->used_as = how;
    return is_first;
}

static void add_use(Site site, guint32 type, Use use)
{
    if (type == TYPE_IGNORED)
        return;
    use.type = (guint16)(type - 1);
    use.catches = site.catches;
    g_array_append_val(site.builder->uses, use);
}

static void add_class(Site site, guint index, UseKind kind)
{
    if (!is_first_use(site, index, kind))
        return;
    if (is_array(class_file_class_name(site.builder->file, index)))
        kind = USE_CLASS;
    add_use(site, type_of_class(site.builder, index), (Use){.kind = kind});
}

static void add_member(Site site, guint index, UseKind kind)
{
    const ClassFile *file = site.builder->file;
    ConstantTag tag = class_file_tag(file, index);
    if (tag < CONSTANT_FIELD || tag > CONSTANT_INTERFACE_METHOD || !is_first_use(site, index, kind))
        return;
    guint owner = class_file_operand(file, index, 0);
    guint32 type = type_of_class(site.builder, owner);
    if (type == TYPE_IGNORED)
        return;
    if (is_array(class_file_class_name(file, owner))) {
        add_class(site, owner, USE_CLASS);
        return;
    }
    guint name_and_type = class_file_operand(file, index, 1);
    guint name = class_file_operand(file, name_and_type, 0);
    add_use(site, type,
            (Use){
                .signature = builder_signature(site.builder, name,
                                               class_file_operand(file, name_and_type, 1)),
                .constant = (guint16)index,
                .kind = kind,
                .names_interface = tag == CONSTANT_INTERFACE_METHOD,
                .is_constructor = utf8_is(class_file_utf8(file, name), "<init>"),
            });
}

static void add_handle(Site site, guint index)
{
    enum {
        NEW_INVOKE_SPECIAL = 8
    };
    static const UseKind kinds[] = {
        USE_GET_FIELD,      USE_GET_STATIC,     USE_PUT_FIELD,
        USE_PUT_STATIC,     USE_INVOKE_VIRTUAL, USE_INVOKE_STATIC,
        USE_INVOKE_SPECIAL, USE_INVOKE_SPECIAL, USE_INVOKE_INTERFACE,
    };
    const ClassFile *file = site.builder->file;
    guint kind = class_file_operand(file, index, 0);
    guint reference = class_file_operand(file, index, 1);
    if (kind < 1 || kind > G_N_ELEMENTS(kinds))
        return;
    if (kind == NEW_INVOKE_SPECIAL)
        add_class(site, class_file_operand(file, reference, 0), USE_NEW);
    add_member(site, reference, kinds[kind - 1]);
}

/* Descriptors repeat the same few names, so the latest types are searched first. */
static guint32 type_in_descriptor(OutlineBuilder *builder, Utf8 name)
{
    guint64 hash = hash_bytes(name.data, name.size);
    for (guint i = builder->types->len; i > 0 && i + 64 > builder->types->len; i--)
        if (g_array_index(builder->types, OutlineType, i - 1).hash == hash)
            return i;
    return type_named(builder, name);
}

static void add_described_class(Utf8 name, void *data)
{
    const Site *site = data;
    if (++site->builder->effort <= MOST_EFFORT)
        add_use(*site, type_in_descriptor(site->builder, name), (Use){.kind = USE_CLASS});
}

/* A method type, unlike a member's descriptor, loads every class that it names. */
static void add_method_type(Site site, guint descriptor_index)
{
    if (is_first_use(site, descriptor_index, USE_CLASS))
        descriptor_each_class(class_file_utf8(site.builder->file, descriptor_index),
                              add_described_class, &site);
}

static void add_dynamic(Site site, guint index)
{
    OutlineBuilder *builder = site.builder;
    const ClassFile *file = builder->file;
    guint bootstrap = class_file_operand(file, index, 0);
    if (bootstrap >= builder->bootstrap_count || ++site.depth > MOST_NESTED_CONSTANTS ||
        !is_first_use(site, index, USE_LAMBDA))
        return;
    guint name_and_type = class_file_operand(file, index, 1);
    guint descriptor = class_file_operand(file, name_and_type, 1);
    add_method_type(site, descriptor);

    Cursor in = builder->bootstraps[bootstrap];
    guint handle = cursor_u16(&in);
    guint count = cursor_u16(&in);
    Utf8 factory = class_file_reference(file, class_file_operand(file, handle, 1)).owner;
    if (count > 0 && utf8_is(factory, "java/lang/invoke/LambdaMetafactory")) {
        guint implemented = class_file_operand(file, bytes_u16(in.at), 0);
        guint name = class_file_operand(file, name_and_type, 0);
        add_use(
            site, type_in_descriptor(builder, last_class_in(class_file_utf8(file, descriptor))),
            (Use){.kind = USE_LAMBDA, .signature = builder_signature(builder, name, implemented)});
    }
    add_constant(site, handle);
    for (; count > 0 && ++builder->effort <= MOST_EFFORT; count--)
        add_constant(site, cursor_u16(&in));
}

static void add_text(Site site, guint index)
{
    OutlineBuilder *builder = site.builder;
    if (!builder->has_all || !is_first_use(site, index, USE_TEXT))
        return;
    ConstantNote *note = &builder->constants[index];
    if (!note->type) {
        guint text = class_file_operand(builder->file, index, 0);
        g_autofree char *name = java_name_to_internal(class_file_utf8(builder->file, text));
        note->type = name ? type_named(builder, (Utf8){name, strlen(name)}) : TYPE_IGNORED;
    }
    add_use(site, note->type, (Use){.kind = USE_TEXT});
}

static void add_constant(Site site, guint index)
{
    switch (class_file_tag(site.builder->file, index)) {
    case CONSTANT_CLASS:
        add_class(site, index, USE_CLASS_CONSTANT);
        break;
    case CONSTANT_STRING:
        add_text(site, index);
        break;
    case CONSTANT_METHOD_HANDLE:
        add_handle(site, index);
        break;
    case CONSTANT_METHOD_TYPE:
        add_method_type(site, class_file_operand(site.builder->file, index, 0));
        break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        add_dynamic(site, index);
        break;
    default:
        break;
    }
}

static void add_instruction(Site site, const Instruction *instruction)
{
    guint8 opcode = instruction->opcode;
    if (opcode >= OP_GETSTATIC && opcode <= OP_INVOKEINTERFACE)
        add_member(site, instruction->constant, USE_GET_STATIC + (opcode - OP_GETSTATIC));
    else if (opcode < OP_GETSTATIC || opcode == OP_INVOKEDYNAMIC)
        add_constant(site, instruction->constant);
    else
        add_class(site, instruction->constant, opcode == OP_NEW ? USE_NEW : USE_CLASS);
}

static guint8 errors_caught_by(Utf8 type)
{
    enum {
        CHANGES = CATCHES_NO_METHOD | CATCHES_NO_FIELD | CATCHES_ILLEGAL_ACCESS |
            CATCHES_CLASS_CHANGE
    };
    static const struct {
        const char *name;
        guint8 catches;
    } errors[] = {
        {"java/lang/Throwable", CATCHES_ANYTHING},
        {"java/lang/Error", CATCHES_ANYTHING},
        {"java/lang/LinkageError", CATCHES_NO_CLASS | CHANGES},
        {"java/lang/NoClassDefFoundError", CATCHES_NO_CLASS},
        {"java/lang/IncompatibleClassChangeError", CHANGES},
        {"java/lang/NoSuchMethodError", CATCHES_NO_METHOD},
        {"java/lang/NoSuchFieldError", CATCHES_NO_FIELD},
        {"java/lang/IllegalAccessError", CATCHES_ILLEGAL_ACCESS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (utf8_is(type, errors[i].name))
            return errors[i].catches;
    return 0;
}

static guint32 last_throw(const Code *code)
{
    guint32 position = 0;
    for (Instruction instruction = {0}; code_next(code, &instruction);)
        if (instruction.opcode == OP_ATHROW)
            position = instruction.position;
    return position;
}

bool builder_add_uses(OutlineBuilder *builder, const ClassMember *method)
{
    Code code;
    if (!code_of_method(builder->file, method, &code))
        return method->access & (ACC_ABSTRACT | ACC_NATIVE);
    builder->method_number++;

    Handler probes[MOST_PROBES]; /* with the errors caught in place of the type */
    guint probe_count = 0;
    guint32 throws_until = G_MAXUINT32;
    for (guint i = 0; i < code.handler_count; i++) {
        Handler handler = code_handler(&code, i);
        add_class((Site){.builder = builder}, handler.catch_type, USE_CATCH);
        handler.catch_type =
            errors_caught_by(class_file_class_name(builder->file, handler.catch_type));
        if (handler.catch_type == CATCHES_ANYTHING && throws_until == G_MAXUINT32)
            throws_until = last_throw(&code);
        bool rethrows = handler.catch_type == CATCHES_ANYTHING && handler.target <= throws_until;
        if (handler.catch_type && !rethrows && probe_count < MOST_PROBES)
            probes[probe_count++] = handler;
    }

    Instruction instruction = {0};
    while (code_next(&code, &instruction)) {
        if (!instruction.constant)
            continue;
        Site site = {.builder = builder};
        for (guint i = 0; i < probe_count; i++)
            if (instruction.position >= probes[i].start && instruction.position < probes[i].end)
                site.catches |= probes[i].catch_type;
        add_instruction(site, &instruction);
    }
    return instruction.position == code.size;
}
