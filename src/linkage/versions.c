/* Mismatches that names and coordinates give away, and that linking alone would miss or report as
 * hundreds of missing methods. */
#include "base/text.h"
#include "linkage/findings.h"

#include <stdio.h>

typedef struct {
    int major; /* 0 when unknown */
    int minor;
    int patch;
} Release;

static Release release_of(const char *text)
{
    int parts[3] = {0};
    for (size_t i = 0; text && i < G_N_ELEMENTS(parts) && g_ascii_isdigit(*text); i++) {
        char *end;
        parts[i] = (int)g_ascii_strtoull(text, &end, 10) & G_MAXINT16;
        text = *end == '.' ? end + 1 : NULL;
    }
    return (Release){parts[0], parts[1], parts[2]};
}

/* From the coordinates, or else from a file name of the form NAME-VERSION.jar. */
typedef struct {
    char name[128];
    char version[64];
} Artifact;

static Artifact artifact_of(const Jar *jar)
{
    const Coordinates *known = &jar->coordinates;
    Artifact artifact = {"", ""};
    if (known->name && known->version && g_str_is_ascii(known->name) &&
        g_str_is_ascii(known->version)) {
        g_strlcpy(artifact.name, known->name, sizeof artifact.name);
        g_strlcpy(artifact.version, known->version, sizeof artifact.version);
        return artifact;
    }
    const char *name = jar->file_name;
    if (!g_str_is_ascii(name) || !g_str_has_suffix(name, ".jar"))
        return artifact;
    const char *end = name + strlen(name) - strlen(".jar");
    const char *scala = strstr(name, "_2.1");
    scala = scala ? scala : strstr(name, "_3-");
    const char *dash = strchr(scala ? scala : name, '-');
    while (dash && !g_ascii_isdigit(dash[1]))
        dash = strchr(dash + 1, '-');
    g_snprintf(artifact.name, sizeof artifact.name, "%.*s", (int)((dash ? dash : end) - name),
               name);
    if (dash)
        g_snprintf(artifact.version, sizeof artifact.version, "%.*s", (int)(end - dash - 1),
                   dash + 1);
    return artifact;
}

/* The Scala binary version that an artifact is built for, or NULL. */
static const char *scala_of(const Artifact *artifact)
{
    static const char *const binaries[] = {"2.10", "2.11", "2.12", "2.13", "3"};
    bool is_scala = g_strv_contains(
        (const char *[]){"scala-library", "scala-reflect", "scala-compiler", NULL}, artifact->name);
    const char *suffix = strrchr(artifact->name, '_');
    for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++) {
        size_t size = strlen(binaries[i]);
        if (is_scala ? strncmp(artifact->version, binaries[i], size) == 0 &&
                           artifact->version[size] == '.'
                     : suffix && g_str_equal(suffix + 1, binaries[i]))
            return binaries[i];
    }
    return NULL;
}

static bool is_named(const Artifact *artifact, const char *const *names)
{
    size_t size = strcspn(artifact->name, "_");
    for (; *names; names++)
        if (strlen(*names) == size && strncmp(artifact->name, *names, size) == 0)
            return true;
    return false;
}

/* Vendors rebuild these under their own version numbers, but not under other groups. */
static bool is_from(const Jar *jar, const char *group)
{
    return !jar->coordinates.group || g_str_equal(jar->coordinates.group, group);
}

static bool is_spark_itself(const Jar *jar, const Artifact *artifact)
{
    return is_from(jar, "org.apache.spark") &&
           is_named(artifact, (const char *[]){"spark-core", "spark-sql", "spark-sql-api",
                                               "spark-streaming", "spark-mllib", NULL});
}

static const JobJar *find_built_against(const Sources *sources, Artifact *artifact)
{
    for (guint i = JAR_APPLICATION + 1; i < sources->job_count; i++) {
        *artifact = artifact_of(sources_jar(sources, i));
        if (is_spark_itself(sources_jar(sources, i), artifact))
            return sources_job_jar(sources, i);
    }
    return NULL;
}

static void check_scala(Verdict *verdict, const Sources *sources, const char *cluster)
{
    g_autoptr(GPtrArray) strangers = g_ptr_array_new();
    Jar *first = NULL;
    for (guint i = 0; cluster && i < sources->job_count; i++) {
        const JobJar *each = sources_job_jar(sources, i);
        Artifact artifact = artifact_of(each->jar);
        const char *scala = each->place == PLACE_EXCLUDED ? NULL : scala_of(&artifact);
        if (!scala || g_str_equal(scala, cluster) ||
            (g_str_equal(scala, "3") && g_str_equal(cluster, "2.13")))
            continue;
        first = first ? first : each->jar;
        g_ptr_array_add(strangers, each->jar->file_name);
    }
    if (!first)
        return;
    g_autofree char *names = texts_join(strangers, ", ");
    Finding *finding = finding_add(
        verdict, FINDING_SCALA_VERSION, true, cluster,
        g_strdup_printf("Spark runs on Scala %s, but %s built for another: %s.", cluster,
                        strangers->len == 1 ? "this jar is" : "these jars are", names));
    finding->thrown = "NoSuchMethodError";
    finding->caller_jar = first;
    finding->site_count = strangers->len;
    finding->fix = g_strdup_printf("Build with Scala %s and the _%s artifacts, or pack for a Spark "
                                   "on the job's Scala.",
                                   cluster, cluster);
}

/* Short of a later major release, what the job really uses decides, and linking tells that. */
static void check_spark(Verdict *verdict, const Spark *spark, Jar *jar, const Artifact *artifact)
{
    Release built = release_of(artifact->version);
    Release cluster = release_of(spark->version);
    if (!built.major || (built.major == cluster.major && built.minor == cluster.minor))
        return;
    Finding *finding =
        finding_add(verdict, FINDING_SPARK_VERSION, built.major > cluster.major, artifact->version,
                    g_strdup_printf("The job is built against Spark %s, and the cluster has %s.",
                                    artifact->version, spark->version));
    finding->expected = jar;
    finding->fix = g_strdup_printf("Build against Spark %s, or name the right distribution with "
                                   "--spark-home.",
                                   spark->version);
}

/* Add-ons use the private parts of the release that they come with. */
static void check_add_on(Verdict *verdict, const Spark *spark, Jar *jar)
{
    static const char *const sparks[] = {"spark-avro",
                                         "spark-protobuf",
                                         "spark-sql-kafka-0-10",
                                         "spark-streaming-kafka-0-10",
                                         "spark-token-provider-kafka-0-10",
                                         "spark-streaming-kinesis-asl",
                                         "spark-hadoop-cloud",
                                         "spark-hive",
                                         "spark-hive-thriftserver",
                                         "spark-connect",
                                         "spark-kubernetes",
                                         "spark-ganglia-lgpl",
                                         NULL};
    static const char *const hadoops[] = {"hadoop-aws",
                                          "hadoop-azure",
                                          "hadoop-azure-datalake",
                                          "hadoop-aliyun",
                                          "hadoop-cos",
                                          "hadoop-openstack",
                                          "hadoop-huaweicloud",
                                          "hadoop-tos",
                                          "hadoop-gcp",
                                          NULL};
    Artifact artifact = artifact_of(jar);
    bool is_sparks = is_from(jar, "org.apache.spark") && is_named(&artifact, sparks);
    if (!is_sparks && !(is_from(jar, "org.apache.hadoop") && is_named(&artifact, hadoops)))
        return;
    const char *wanted = is_sparks ? spark->version : spark->hadoop_version;
    Release built = release_of(artifact.version);
    Release cluster = release_of(wanted);
    bool is_far = built.major != cluster.major || built.minor != cluster.minor;
    if (!built.major || !cluster.major || (!is_far && built.patch == cluster.patch))
        return;
    const char *product = is_sparks ? "Spark" : "Hadoop";
    Finding *finding =
        finding_add(verdict, FINDING_ADD_ON_VERSION, is_far, artifact.name,
                    g_strdup_printf("%s belongs to %s %s, and the cluster has %s %s.",
                                    jar->file_name, product, artifact.version, product, wanted));
    finding->caller_jar = jar;
    finding->fix = g_strdup_printf("Depend on version %s of %s.", wanted, artifact.name);
}

static void check_java(Verdict *verdict, const Job *job)
{
    int oldest = spark_oldest_java(job->spark);
    if (!job->java || job->java >= oldest)
        return;
    Finding *finding =
        finding_add(verdict, FINDING_JAVA_VERSION, true, "spark",
                    g_strdup_printf("Spark %s needs Java %d, and the cluster has Java %d.",
                                    job->spark->version, oldest, job->java));
    finding->thrown = "UnsupportedClassVersionError";
    finding->fix =
        g_strdup("Correct [spark] java, or name the right distribution with --spark-home.");
}

void verdict_add_versions(Verdict *verdict, const Sources *sources)
{
    const Spark *spark = sources->job->spark;
    Artifact artifact;
    const JobJar *built = find_built_against(sources, &artifact);
    if (!spark) {
        check_scala(verdict, sources, built ? scala_of(&artifact) : NULL);
        return;
    }
    check_scala(verdict, sources, *spark->scala_binary ? spark->scala_binary : NULL);
    check_java(verdict, sources->job);
    if (built)
        check_spark(verdict, spark, built->jar, &artifact);
    for (guint i = JAR_APPLICATION + 1; i < sources->job_count; i++)
        if (sources_ships(sources, i))
            check_add_on(verdict, spark, sources_jar(sources, i));
}
