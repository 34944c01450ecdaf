/* The way from the application to a step, for a person. */
#include "base/text.h"
#include "jvm/names.h"
#include "linkage/walk.h"

/* NULL for a step that only passes a call on. */
static char *step_text(World *world, Step step, Jar **jar)
{
    Name *name = world_name_of_node(world, step.name);
    g_autofree char *text = java_class_name(name->text);
    if (step.kind == STEP_SERVICE || step.kind == STEP_ORIGIN)
        return g_strconcat(step.kind == STEP_SERVICE ? SERVICES_FOLDER : "the setting ", text,
                           NULL);
    const Class *class = world_class(world, LOADER_JOB, name);
    *jar = sources_jar(world->sources, class->jar);
    if (step.kind != STEP_METHOD)
        return class->jar == JAR_NONE ? NULL : g_steal_pointer(&text);
    const Member *method = class->is_walked ? outline_find(class->outline, step.detail) : NULL;
    if (!method || (method->access & ACC_ABSTRACT))
        return NULL;
    g_autofree char *method_name = java_class_name(outline_text(class->outline, method->name));
    return g_strconcat(text, ".", method_name, NULL);
}

GPtrArray *walk_path(const Walk *walk, NodeId end, Jar **last_jar)
{
    GPtrArray *path = texts_new();
    NodeId last_name = 0;
    *last_jar = NULL;
    for (NodeId node = end; node; node = walk_parent(walk, node)) {
        Step step = step_of(walk->world->graph, node);
        /* A class is named only where it leads to none of its methods. */
        if (step.kind == STEP_CALL ||
            (step.kind < STEP_SERVICE && step.kind != STEP_METHOD && step.name == last_name))
            continue;
        Jar *jar = NULL;
        char *text = step_text(walk->world, step, &jar);
        if (!text)
            continue;
        last_name = step.name;
        if (path->len == 0)
            *last_jar = jar;
        g_ptr_array_insert(path, 0, text);
    }
    return path;
}
