#include "base/text.h"
#include "classpath/index.h"
#include "jvm/bytecode.h"
#include "jvm/names.h"
#include "linkage/findings.h"

/* With slashes. */
static GPtrArray *application_classes(World *world)
{
    GPtrArray *names = texts_new();
    const JarIndex *index = jar_index(sources_jar(world->sources, JAR_APPLICATION), &world->error);
    for (guint i = 0; index && i < index->count; i++) {
        const char *name;
        size_t size;
        if (sources_class_of_entry(world->sources, index, jar_index_name(index, &index->entries[i]),
                                   &name, &size))
            g_ptr_array_add(names, g_strndup(name, size));
    }
    return names;
}

/* Spark asks only for a public static method of that name, whatever it returns. */
static bool can_start(const Class *class)
{
    Signature usual = signature_of("main", "([Ljava/lang/String;)V");
    for (guint i = 0; i < class->supertype_count; i++) {
        const Outline *outline = class->supertypes[i]->outline;
        if (g_str_equal(class->supertypes[i]->name->text,
                        "org/apache/spark/deploy/SparkApplication"))
            return true;
        for (guint m = outline ? outline->field_count : 0; outline && m < outline->member_count;
             m++) {
            const Member *method = &outline_members(outline)[m];
            if ((method->access & ACC_PUBLIC) && (method->access & ACC_STATIC) &&
                (method->signature == usual ||
                 g_str_equal(outline_text(outline, method->name), "main")))
                return true;
        }
    }
    for (guint i = 0; i < class->supertype_count; i++)
        if (class->supertypes[i]->is_unknown &&
            !g_str_has_prefix(class->supertypes[i]->name->text, "java/"))
            return true;
    return false;
}

static char *suggest_main(World *world, const char *typed)
{
    g_autoptr(GPtrArray) names = application_classes(world);
    const char *simple = strrchr(typed, '/') ? strrchr(typed, '/') + 1 : typed;
    const char *nearest = NULL;
    for (guint i = 0; !nearest && i < names->len; i++) {
        const char *slash = strrchr(names->pdata[i], '/');
        if (g_str_equal(slash ? slash + 1 : names->pdata[i], simple))
            nearest = names->pdata[i];
    }
    g_ptr_array_add(names, NULL);
    nearest = nearest ? nearest : text_nearest(typed, (const char *const *)names->pdata);
    g_autofree char *dotted = nearest ? java_class_name(nearest) : NULL;
    return dotted ? g_strdup_printf("Did you mean %s?", dotted) : NULL;
}

static void check_main_class(Verdict *verdict, World *world)
{
    const Job *job = world->sources->job;
    g_autofree char *text = g_strdelimit(g_strdup(job->main_class), ".", '/');
    const Class *class = world_class(world, LOADER_JOB, world_name(world, text));
    bool is_absent = !class->outline && !(class->definition && class->definition->complaint);
    if (is_absent ? class->is_unknown && g_str_has_prefix(text, "org/apache/spark/")
                  : class->breach.problem || can_start(class))
        return;
    g_autofree char *name = java_class_name(text);
    Finding *finding = finding_add(
        verdict, FINDING_MAIN_CLASS, !is_absent || !world->sources->has_unseen_jars, name,
        g_strdup_printf("The main class %s %s.", name,
                        is_absent ? "is in no jar that the cluster will have"
                                  : "has no public static main(String[])"));
    finding->thrown = is_absent ? "ClassNotFoundException" : "NoSuchMethodException";
    finding->class_name = g_strdelimit(g_strdup(name), ".", '/');
    finding->winner = sources_jar(world->sources, class->jar);
    finding->fix = is_absent ? suggest_main(world, text) : NULL;
    if (!finding->fix)
        finding->fix =
            g_strdup("Name the job's class with --main-class or [application] main-class.");
}

/* What a data source's shortName() returns, if that is a plain text. */
static char *read_short_name(World *world, Name *name)
{
    const Class *class = world_class(world, LOADER_BUILD, name);
    for (guint i = 0; i < class->supertype_count; i++) {
        const Class *type = class->supertypes[i];
        const Member *method =
            type->outline
                ? outline_find(type->outline, signature_of("shortName", "()Ljava/lang/String;"))
                : NULL;
        const ClassFile *file = method ? world_class_file(world, type->definition) : NULL;
        guint position =
            file ? (guint)(method - outline_members(type->outline)) - file->field_count : 0;
        Code code;
        Instruction first = {0};
        if (file && position < file->method_count &&
            code_of_method(file, &file->methods[position], &code) && code_next(&code, &first)) {
            Utf8 text = class_file_string(file, first.constant);
            return text.size ? g_strndup(text.data, text.size) : NULL;
        }
    }
    return NULL;
}

/* As in format("avro") or CREATE TABLE ... USING avro. */
static bool names_source(Utf8 text, const char *short_name)
{
    g_autofree char *lower = g_ascii_strdown(text.data, (gssize)text.size);
    g_autofree char *clause = g_strconcat("using ", short_name, NULL);
    const char *found = strstr(lower, clause);
    return g_ascii_strcasecmp(lower, short_name) == 0 ||
           (found && !g_ascii_isalnum(found[strlen(clause)]));
}

/* The class of the application that names the data source, or NULL. */
static char *find_user(World *world, const char *short_name)
{
    g_autoptr(GPtrArray) names = application_classes(world);
    for (guint i = 0; i < names->len; i++) {
        const ClassFile *file = world_class_file(
            world, world_definition(world, world_name(world, names->pdata[i]), JAR_APPLICATION));
        for (guint index = 1; file && index < file->pool_count; index++) {
            Utf8 text = class_file_string(file, index);
            if (text.size && names_source(text, short_name))
                return java_class_name(names->pdata[i]);
        }
    }
    return NULL;
}

static Finding *find_not_provided(const Verdict *verdict, const Jar *jar)
{
    for (guint i = 0; i < verdict->findings->len; i++) {
        Finding *finding = verdict->findings->pdata[i];
        if (finding->kind == FINDING_NOT_PROVIDED && finding->expected == jar)
            return finding;
    }
    return NULL;
}

/* No class refers to a data source, so linking cannot miss it. */
static void check_data_source(Verdict *verdict, World *world, const Provider *provider)
{
    Sources *sources = world->sources;
    Name *name = world_name(world, provider->name);
    Jar *jar = sources_jar(sources, provider->jar);
    Finding *earlier = find_not_provided(verdict, jar);
    if (name->holders.platform != JAR_NONE || name->holders.shipped != JAR_NONE ||
        name->holders.build == JAR_NONE || (earlier && earlier->is_error))
        return;
    g_autofree char *short_name = read_short_name(world, name);
    g_autofree char *user = short_name ? find_user(world, short_name) : NULL;
    if (earlier && !user)
        return;
    g_ptr_array_remove(verdict->findings, earlier);
    g_autofree char *shown = java_class_name(short_name ? short_name : provider->name);
    Finding *finding = finding_add(
        verdict, FINDING_NOT_PROVIDED, user && !sources->has_unseen_jars, finding_jar_name(jar),
        g_strdup_printf("The data source %s is in %s, which is marked as provided, and this Spark "
                        "lacks it.",
                        shown, jar->file_name));
    finding->thrown = "ClassNotFoundException";
    finding->expected = jar;
    finding->fix = g_strdup_printf(FIX_NOT_PROVIDED, finding_jar_name(jar));
    if (user) {
        finding->caller = g_strdup(user);
        finding->caller_jar = sources_jar(sources, JAR_APPLICATION);
        finding->site_count = 1;
        g_ptr_array_add(finding->path, g_steal_pointer(&user));
    }
}

void verdict_add_entries(Verdict *verdict, const Walk *walk)
{
    World *world = walk->world;
    if (world->sources->job->main_class)
        check_main_class(verdict, world);
    const GArray *providers = services_providers(walk->services, DATA_SOURCE);
    for (guint i = 0; providers && i < providers->len; i++) {
        const Provider *provider = &g_array_index(providers, Provider, i);
        if (!sources_ships(world->sources, provider->jar))
            check_data_source(verdict, world, provider);
    }
}
