#include "relocate/purpose.h"

#include "relocate/relocation.h"

enum {
    OP_ALOAD = 0x19,
    OP_ALOAD_0 = 0x2a,
    OP_ALOAD_3 = 0x2d,
    OP_ASTORE = 0x3a,
    OP_ASTORE_0 = 0x4b,
    OP_ASTORE_3 = 0x4e,
    OP_AASTORE = 0x53,
    OP_DUP = 0x59,
    MOST_STEPS = 32,
};

/* The stack slots that the opcodes from nop to aload_3 push, sixteen a row. */
static const char slots_pushed[] = "0111111112211122"
                                   "1111212121111122"
                                   "22111122221111";

typedef struct {
    MemberReference method;
    guint8 opcode;
    Instruction before;
    int slot; /* the argument's local variable in the method called */
} Call;

static bool is_one_of(Utf8 text, const char *const *choices)
{
    for (; *choices; choices++)
        if (utf8_is(text, *choices))
            return true;
    return false;
}

/* The slots that the types from `at` take, up to a ')' or the end. Leaves `at` after it. */
static int count_slots(Utf8 descriptor, size_t *at)
{
    int slots = 0;
    bool is_array = false;
    while (*at < descriptor.size) {
        char letter = descriptor.data[(*at)++];
        if (letter == ')')
            break;
        while (letter == 'L' && *at < descriptor.size && descriptor.data[(*at)++] != ';')
            continue;
        if (letter != '[' && letter != '(' && letter != 'V')
            slots += !is_array && (letter == 'J' || letter == 'D') ? 2 : 1;
        is_array = letter == '[';
    }
    return slots;
}

/* False for an instruction that the search does not follow. */
static bool stack_effect(const ClassFile *file, const Instruction *each, int *pops, int *pushes)
{
    guint8 opcode = each->opcode;
    Utf8 descriptor = class_file_reference(file, each->constant).descriptor;
    size_t at = 0;
    *pops = 0;
    *pushes = 1;
    if (opcode < sizeof slots_pushed - 1) {
        *pushes = slots_pushed[opcode] - '0';
    } else if (opcode == OP_GETSTATIC || opcode == OP_GETFIELD) {
        *pops = opcode == OP_GETFIELD;
        *pushes = count_slots(descriptor, &at);
    } else if (opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEDYNAMIC) {
        bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
        *pops = count_slots(descriptor, &at) + has_receiver;
        *pushes = count_slots(descriptor, &at);
    } else if (opcode == OP_DUP || opcode == OP_CHECKCAST || opcode == OP_ANEWARRAY) {
        *pops = 1;
        *pushes = opcode == OP_DUP ? 2 : 1;
    } else if (opcode == OP_AASTORE) {
        *pops = 3;
        *pushes = 0;
    } else {
        return opcode == OP_NEW;
    }
    return true;
}

/* Follows straight code from a push to the call, or the array store, that takes the value. */
static bool find_call(const ClassFile *file, const Code *code, Instruction each, Call *call)
{
    int above = 0;
    for (guint step = 0; step < MOST_STEPS; step++) {
        call->before = each;
        int pops;
        int pushes;
        if (!code_next(code, &each) || !stack_effect(file, &each, &pops, &pushes))
            return false;
        if (pops > above) {
            call->method = class_file_reference(file, each.constant);
            call->opcode = each.opcode;
            call->slot = pops - above - 1;
            return each.opcode == OP_AASTORE ||
                   (each.opcode >= OP_INVOKEVIRTUAL && each.opcode <= OP_INVOKEINTERFACE);
        }
        above += pushes - pops;
    }
    return false;
}

static bool is_sparks_or_hadoops(Utf8 owner)
{
    return utf8_starts_with(owner, "org/apache/spark/") ||
           utf8_starts_with(owner, "org/apache/hadoop/");
}

static bool looks_up(const MemberReference *method)
{
    static const char *const resources[] = {
        "getResource",        "getResourceAsStream",       "getResources", "getSystemResource",
        "getSystemResources", "getSystemResourceAsStream", "getBundle",    NULL};
    /* A TypeTag finds its classes through these. */
    static const char *const mirrors[] = {"staticClass", "staticModule", "staticPackage", NULL};
    if (!utf8_starts_with(method->descriptor, "(Ljava/lang/String;"))
        return utf8_is(method->owner, "java/lang/Class") && utf8_is(method->name, "forName");
    if (utf8_starts_with(method->owner, "scala/reflect/"))
        return is_one_of(method->name, mirrors);
    if (is_sparks_or_hadoops(method->owner))
        return false;
    return utf8_ends_with(method->descriptor, ")Ljava/lang/Class;") ||
           utf8_is(method->descriptor, "(Ljava/lang/String;Ljava/lang/ClassLoader;)Z") ||
           (utf8_starts_with(method->owner, "java/") && is_one_of(method->name, resources));
}

static bool is_lookup(const Call *call)
{
    return looks_up(&call->method) && (call->slot == (call->opcode != OP_INVOKESTATIC) ||
                                       utf8_is(call->method.owner, "java/lang/Class"));
}

static int loaded_slot(const Code *code, const Instruction *each)
{
    if (each->opcode == OP_ALOAD)
        return code->instructions[each->position + 1];
    return each->opcode >= OP_ALOAD_0 && each->opcode <= OP_ALOAD_3 ? each->opcode - OP_ALOAD_0
                                                                    : -1;
}

/* A method of the same class, such as isPresent(name), that passes the argument on to a lookup. */
static bool is_lookup_helper(const ClassFile *file, const Call *call)
{
    if (!utf8_equal(call->method.owner, class_file_class_name(file, file->this_class)))
        return false;
    for (guint i = 0; i < file->method_count; i++) {
        const ClassMember *method = &file->methods[i];
        Code code;
        if (!utf8_equal(class_file_utf8(file, method->name_index), call->method.name) ||
            !utf8_equal(class_file_utf8(file, method->descriptor_index), call->method.descriptor) ||
            !code_of_method(file, method, &code))
            continue;
        Call inner;
        for (Instruction each = {0}; code_next(&code, &each);)
            if (loaded_slot(&code, &each) == call->slot && find_call(file, &code, each, &inner) &&
                is_lookup(&inner))
                return true;
    }
    return false;
}

static bool gets_class_name(const ClassFile *file, const Instruction *each)
{
    static const char *const getters[] = {"getName", "getCanonicalName", "getTypeName", NULL};
    MemberReference method = class_file_reference(file, each->constant);
    return utf8_is(method.owner, "java/lang/Class") && is_one_of(method.name, getters);
}

static bool compares(const Call *call)
{
    static const char *const names[] = {"equals", "startsWith", NULL};
    return utf8_starts_with(call->method.owner, "java/") && is_one_of(call->method.name, names);
}

static bool lists(const Call *call)
{
    static const char *const names[] = {"add", "put", NULL};
    return call->opcode == OP_AASTORE || (utf8_starts_with(call->method.owner, "java/util/") &&
                                          call->slot == 1 && is_one_of(call->method.name, names));
}

/* Scala's == stores its right side in a variable, then tests the left side for null. */
static bool is_scala_comparison(const Code *code, Instruction each)
{
    return code_next(code, &each) &&
           (each.opcode == OP_ASTORE ||
            (each.opcode >= OP_ASTORE_0 && each.opcode <= OP_ASTORE_3)) &&
           code_next(code, &each) && each.opcode == OP_DUP;
}

Purpose string_purpose(const ClassFile *file, const Code *code, Instruction previous,
                       Instruction push)
{
    static const char *const properties[] = {"getProperty", "setProperty", "clearProperty",
                                             "getenv",      "getBoolean",  "getInteger",
                                             "getLong",     NULL};
    static const char *const settings[] = {"set",    "setIfMissing", "setIfUnset", "config",
                                           "option", "format",       NULL};
    bool follows_name = gets_class_name(file, &previous);
    Call call;
    if (!find_call(file, code, push, &call))
        return follows_name && is_scala_comparison(code, push) ? PURPOSE_LOOKUP : PURPOSE_UNKNOWN;
    if (compares(&call) && (call.slot == 0 ? gets_class_name(file, &call.before) : follows_name))
        return PURPOSE_LOOKUP;
    if (compares(&call) || lists(&call))
        return PURPOSE_MATCH;
    if (is_lookup(&call) || is_lookup_helper(file, &call))
        return PURPOSE_LOOKUP;
    if (utf8_starts_with(call.method.owner, "java/lang/") && call.slot == 0 &&
        is_one_of(call.method.name, properties))
        return PURPOSE_PROPERTY;
    if (is_sparks_or_hadoops(call.method.owner) && is_one_of(call.method.name, settings))
        return PURPOSE_SETTING;
    return PURPOSE_UNKNOWN;
}

bool class_uses_reflection(const ClassFile *file)
{
    static const char *const names[] = {"getName", "getClassName", "getPackageName", NULL};
    for (guint i = 1; i < file->pool_count; i++) {
        if (class_file_tag(file, i) != CONSTANT_METHOD)
            continue;
        MemberReference method = class_file_reference(file, i);
        if (looks_up(&method) || utf8_ends_with(method.owner, "/JAXBContext") ||
            (utf8_starts_with(method.owner, "java/lang/") && is_one_of(method.name, names)))
            return true;
    }
    return false;
}
