/* Three sources. lib/modules (Java 9 on) and rt.jar (Java 8) hold the local release. A JDK's
 * lib/ct.sym holds the API of older ones, as RELEASES/[MODULE/]java/lang/Object.sig, where RELEASES
 * has one digit of base 36 for each release that the file serves. */
#include "linkage/jdk.h"

#include "base/stamp.h"
#include "jvm/classfile.h"
#include "jvm/jimage.h"
#include "zip/reader.h"

#include <stdlib.h>

struct Jdk {
    int java;
    char *home; /* NULL if there is none */
    bool is_loaded;
    int release;
    bool is_exact;
    GBytes *image;
    JarReader *archive;
    GHashTable *positions; /* class name -> position in the archive, counted from 1 */
};

static const char *const class_stores[] = {"lib/modules", "jre/lib/rt.jar", "lib/rt.jar",
                                           "lib/ct.sym"};
enum {
    STORE_IMAGE,
    STORE_JDK_8,
    STORE_JRE_8,
    STORE_OLDER_RELEASES
};

static const char *const jdk_packages[] = {
    "java/",
    "jdk/",
    "sun/",
    "com/sun/",
    "org/ietf/jgss/",
    "org/jcp/xml/",
    "org/w3c/dom/",
    "org/xml/sax/",
    "netscape/javascript/",
    "javafx/",
    "javax/accessibility/",
    "javax/annotation/processing/",
    "javax/crypto/",
    "javax/imageio/",
    "javax/lang/model/",
    "javax/management/",
    "javax/naming/",
    "javax/net/",
    "javax/print/",
    "javax/rmi/",
    "javax/script/",
    "javax/security/",
    "javax/smartcardio/",
    "javax/sound/",
    "javax/sql/",
    "javax/swing/",
    "javax/tools/",
    "javax/transaction/xa/",
    "javax/xml/",
};
static const char *const packages_until_java_10[] = {
    "javax/activation/", "javax/activity/", "javax/annotation/", "javax/jws/", "javax/transaction/",
    "javax/xml/bind/",   "javax/xml/soap/", "javax/xml/ws/",     "org/omg/",
};

static char *locate(void)
{
    const char *home = g_getenv("JAVA_HOME");
    if (home && g_file_test(home, G_FILE_TEST_IS_DIR))
        return realpath(home, NULL);
    g_autofree char *program = g_find_program_in_path("java");
    g_autofree char *real = program ? realpath(program, NULL) : NULL;
    g_autofree char *bin = real ? g_path_get_dirname(real) : NULL;
    return bin ? g_path_get_dirname(bin) : NULL;
}

Jdk *jdk_open(int java)
{
    Jdk *jdk = g_new0(Jdk, 1);
    jdk->java = java;
    jdk->home = locate();
    return jdk;
}

void jdk_free(Jdk *jdk)
{
    if (!jdk)
        return;
    g_bytes_unref(jdk->image);
    g_clear_pointer(&jdk->archive, jar_reader_close);
    g_clear_pointer(&jdk->positions, g_hash_table_unref);
    g_free(jdk->home);
    g_free(jdk);
}

static char *store_path(const Jdk *jdk, size_t store)
{
    return g_build_filename(jdk->home, class_stores[store], NULL);
}

void jdk_hash(const Jdk *jdk, Hasher *hasher)
{
    hasher_add(hasher, &jdk->java, sizeof jdk->java);
    for (size_t i = 0; jdk->home && i < G_N_ELEMENTS(class_stores); i++) {
        g_autofree char *path = store_path(jdk, i);
        Stamp stamp = {0};
        stamp_take(path, &stamp);
        hasher_add(hasher, &stamp, sizeof stamp);
    }
}

/* The class that an entry of ct.sym declares for the release, or NULL. */
static char *class_in_release(const char *entry, int release)
{
    const char *name = strchr(entry, '/');
    char digit = (char)(release < 10 ? '0' + release : 'A' + release - 10);
    if (!name || !g_str_has_suffix(name, ".sig") || !memchr(entry, digit, name - entry) ||
        memchr(entry, '-', name - entry))
        return NULL;
    name++;
    const char *slash = strchr(name, '/');
    if (slash && memchr(name, '.', slash - name))
        name = slash + 1;
    return g_strndup(name, strlen(name) - strlen(".sig"));
}

static bool load_archive(Jdk *jdk, size_t store, int release)
{
    g_autofree char *path = store_path(jdk, store);
    g_autoptr(JarReader) archive = jar_reader_open(path, path, NULL);
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    JarReaderEntry entry;
    for (guint i = 0; archive && i < jar_reader_count(archive); i++) {
        if (!jar_reader_entry(archive, i, &entry, NULL))
            return false;
        char *name = NULL;
        if (store == STORE_OLDER_RELEASES)
            name = class_in_release(entry.name, release);
        else if (g_str_has_suffix(entry.name, ".class"))
            name = g_strndup(entry.name, strlen(entry.name) - strlen(".class"));
        if (name)
            g_hash_table_insert(positions, name, GUINT_TO_POINTER(i + 1));
    }
    if (!g_hash_table_contains(positions, "java/lang/Object"))
        return false;
    jdk->archive = g_steal_pointer(&archive);
    jdk->positions = g_steal_pointer(&positions);
    jdk->release = release;
    jdk->is_exact = release == jdk->java;
    return true;
}

static bool image_has(const Jdk *jdk, const char *class_name, int *release)
{
    g_autoptr(GBytes) bytes = jimage_find_class(jdk->image, class_name);
    if (!bytes || g_bytes_get_size(bytes) < 8)
        return false;
    *release =
        bytes_u16((const guint8 *)g_bytes_get_data(bytes, NULL) + 6) - CLASS_VERSION_OF_JAVA_0;
    return true;
}

static void load_image(Jdk *jdk)
{
    g_autofree char *path = store_path(jdk, STORE_IMAGE);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return;
    jdk->image = g_mapped_file_get_bytes(file);
    /* An image made by jlink may lack modules that the cluster has. */
    bool is_whole = image_has(jdk, "javax/sql/rowset/CachedRowSet", &jdk->release) &&
                    image_has(jdk, "java/awt/Point", &jdk->release) &&
                    image_has(jdk, "java/lang/instrument/Instrumentation", &jdk->release);
    jdk->is_exact =
        image_has(jdk, "java/lang/Object", &jdk->release) && is_whole && jdk->release == jdk->java;
}

static void load(Jdk *jdk)
{
    if (jdk->is_loaded || !jdk->home)
        return;
    jdk->is_loaded = true;
    load_image(jdk);
    if (jdk->java && jdk->java < jdk->release && load_archive(jdk, STORE_OLDER_RELEASES, jdk->java))
        return;
    if (!jdk->image && !load_archive(jdk, STORE_JDK_8, 8))
        load_archive(jdk, STORE_JRE_8, 8);
}

bool jdk_is_exact(Jdk *jdk)
{
    if (jdk->java)
        load(jdk);
    return jdk->is_exact;
}

int jdk_release(Jdk *jdk)
{
    load(jdk);
    return jdk->release;
}

static size_t longest_prefix(const char *name, const char *const *prefixes, size_t count)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (name[0] == prefixes[i][0] && g_str_has_prefix(name, prefixes[i]))
            longest = MAX(longest, strlen(prefixes[i]));
    return longest;
}

bool jdk_may_hold(const Jdk *jdk, const char *class_name)
{
    size_t kept = longest_prefix(class_name, jdk_packages, G_N_ELEMENTS(jdk_packages));
    size_t removed =
        longest_prefix(class_name, packages_until_java_10, G_N_ELEMENTS(packages_until_java_10));
    return removed > kept ? jdk->java < 11 : kept > 0;
}

static void append_u16(GByteArray *out, guint value)
{
    g_byte_array_append(out, (guint8[]){(guint8)(value >> 8), (guint8)value}, 2);
}

static void append_utf8(GByteArray *out, const char *text)
{
    g_byte_array_append(out, (guint8[]){CONSTANT_UTF8}, 1);
    append_u16(out, (guint)strlen(text));
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text));
}

/* Every search for a method ends at Object or passes a marker interface, so without these nothing
 * could be told on a machine that has no JDK. They are the same in every release. */
static GBytes *built_in_class(const char *class_name)
{
    static const struct {
        guint access;
        const char *name;
        const char *descriptor;
    } methods[] = {
        {ACC_PUBLIC, "<init>", "()V"},
        {ACC_PUBLIC, "equals", "(Ljava/lang/Object;)Z"},
        {ACC_PUBLIC, "hashCode", "()I"},
        {ACC_PUBLIC, "toString", "()Ljava/lang/String;"},
        {ACC_PROTECTED, "clone", "()Ljava/lang/Object;"},
        {ACC_PROTECTED, "finalize", "()V"},
        {ACC_PUBLIC | ACC_FINAL, "getClass", "()Ljava/lang/Class;"},
        {ACC_PUBLIC | ACC_FINAL, "notify", "()V"},
        {ACC_PUBLIC | ACC_FINAL, "notifyAll", "()V"},
        {ACC_PUBLIC | ACC_FINAL, "wait", "()V"},
        {ACC_PUBLIC | ACC_FINAL, "wait", "(J)V"},
        {ACC_PUBLIC | ACC_FINAL, "wait", "(JI)V"},
    };
    bool is_object = g_str_equal(class_name, "java/lang/Object");
    if (!is_object && !g_str_equal(class_name, "java/io/Serializable") &&
        !g_str_equal(class_name, "java/lang/Cloneable"))
        return NULL;
    guint count = is_object ? G_N_ELEMENTS(methods) : 0;

    GByteArray *out = g_byte_array_new();
    g_byte_array_append(out, (guint8[]){0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 52}, 8);
    append_u16(out, 3 + 2 * count);
    append_utf8(out, class_name);
    g_byte_array_append(out, (guint8[]){CONSTANT_CLASS, 0, 1}, 3);
    for (guint i = 0; i < count; i++) {
        append_utf8(out, methods[i].name);
        append_utf8(out, methods[i].descriptor);
    }
    append_u16(out, ACC_PUBLIC | (is_object ? 0 : ACC_INTERFACE | ACC_ABSTRACT));
    /* this class; no superclass, interfaces or fields */
    g_byte_array_append(out, (guint8[]){0, 2, 0, 0, 0, 0, 0, 0}, 8);
    append_u16(out, count);
    for (guint i = 0; i < count; i++) {
        append_u16(out, methods[i].access);
        append_u16(out, 3 + 2 * i);
        append_u16(out, 4 + 2 * i);
        append_u16(out, 0);
    }
    append_u16(out, 0);
    return g_byte_array_free_to_bytes(out);
}

GBytes *jdk_read(Jdk *jdk, const char *class_name)
{
    load(jdk);
    GBytes *bytes = NULL;
    if (jdk->archive) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(jdk->positions, class_name));
        bytes = number ? jar_reader_read(jdk->archive, number - 1, NULL) : NULL;
    } else if (jdk->image) {
        bytes = jimage_find_class(jdk->image, class_name);
    }
    return bytes ? bytes : built_in_class(class_name);
}
