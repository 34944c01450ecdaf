/* A class file gives an outline whose references all hold, or a message. */
#include "fuzz.h"
#include "jvm/names.h"
#include "linkage/outline.h"

static void print_name(Utf8 name, void *context G_GNUC_UNUSED)
{
    g_autofree char *text = g_strndup(name.data, name.size);
    g_autofree char *printed = java_class_name(text);
    g_assert_true(g_utf8_validate(printed, -1, NULL));
}

static void check_outline(const ClassFile *file, const Outline *outline)
{
    for (guint i = 0; i < outline->member_count; i++) {
        const Member *member = &outline_members(outline)[i];
        g_assert_nonnull(outline_find(outline, member->signature));
        g_assert_cmpuint(member->first_use + member->use_count, <=, outline->use_count);
    }
    for (guint i = 0; i < outline->type_count; i++) {
        const OutlineType *type = &outline_types(outline)[i];
        g_assert_true(hash_text(outline_text(outline, type->name)) == type->hash);
    }
    for (guint i = 0; i < MIN(outline->use_count, 1000); i++) {
        const Use *use = &outline_uses(outline)[i];
        g_assert_cmpuint(use->type, <, outline->type_count);
        MemberReference member = class_file_reference(file, use->constant);
        g_autofree char *printed = java_member(member.owner, member.name, member.descriptor);
        g_assert_true(g_utf8_validate(printed, -1, NULL));
    }
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ClassFile) file = class_file_parse(data, size, NULL);
    g_autofree Outline *outline = outline_make(data, size, OUTLINE_ALL, &error);
    g_assert_true(!outline != !error);
    if (outline)
        check_outline(file, outline);
    if (file) {
        class_file_has_main(file);
        class_file_each_class(file, print_name, NULL);
    }
    return 0;
}
