/* libzip goes back to fill in each local header, so its output cannot be hashed as a stream.
 * Instead a second thread follows the writer through the page cache, one finished entry behind. */
#include "zip/stored.h"

#include "zip/entries.h"

#include <unistd.h>

typedef struct {
    Fd fd;
    Hasher *hasher;
    GMutex mutex;
    GCond changed;
    guint64 final_size;
    bool writer_has_ended;
} Follower;

static void advance(guint64 offset, void *context)
{
    Follower *follower = context;
    g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&follower->mutex);
    follower->final_size = offset;
    g_cond_signal(&follower->changed);
}

static void stop(Follower *follower)
{
    g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&follower->mutex);
    follower->writer_has_ended = true;
    g_cond_signal(&follower->changed);
}

/* 0 only at the end. */
static guint64 await_bytes(Follower *follower, guint64 offset)
{
    g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&follower->mutex);
    while (follower->final_size == offset && !follower->writer_has_ended)
        g_cond_wait(&follower->changed, &follower->mutex);
    return follower->final_size - offset;
}

/* Returns NULL if the file could not be read back. */
static void *follow(void *context)
{
    Follower *follower = context;
    char chunk[FILE_CHUNK];
    guint64 available;
    for (guint64 offset = 0; (available = await_bytes(follower, offset)) > 0;) {
        ssize_t size = pread(follower->fd, chunk, MIN(available, sizeof chunk), (off_t)offset);
        if (size <= 0)
            return NULL;
        hasher_add(follower->hasher, chunk, (size_t)size);
        offset += (guint64)size;
    }
    return follower;
}

bool stored_zip_write(const char *path, const GArray *members, Digest *digest, GError **error)
{
    g_autoptr(GArray) entries = g_array_sized_new(FALSE, FALSE, sizeof(NewEntry), members->len);
    for (guint i = 0; i < members->len; i++) {
        const StoredMember *member = &g_array_index(members, StoredMember, i);
        NewEntry entry = {.header = {member->name, member->stamp.size, member->stamp.size},
                          .path = member->path,
                          .stamp = member->stamp};
        g_array_append_val(entries, entry);
    }
    g_auto(Fd) fd = file_create(path, error);
    if (fd < 0)
        return false;

    Follower follower = {.fd = fd, .hasher = hasher_new()};
    GThread *thread = g_thread_new("digest", follow, &follower);
    bool is_written = entries_write(sink_open(fd, advance, &follower), path, entries, error);
    stop(&follower);
    bool is_hashed = g_thread_join(thread) != NULL;
    *digest = hasher_finish(follower.hasher);
    return is_written && (is_hashed || fail(error, ERROR_SYSTEM, "%s: cannot read it back", path));
}
