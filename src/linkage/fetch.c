/* Reads the announced classes on the other processors, in the order in which the walk will ask for
 * them. When the walk catches up, it reads too. */
#include "base/parallel.h"
#include "linkage/world.h"

enum {
    BATCH_SIZE = 8,
    FEWEST_WORTH_A_THREAD = 8,
};

/* Classes of one jar. */
struct Batch {
    Definition *definitions[BATCH_SIZE];
    guint count;
    atomic_uint *left; /* of the jar's batches */
    atomic_bool is_done;
    GError *error;
};

static bool read_next(World *world)
{
    guint next = world->next_batch++;
    if (next >= world->batches->len)
        return false;
    Batch *batch = world->batches->pdata[next];
    JarNumber jar = batch->definitions[0]->jar;
    for (guint i = 0; i < batch->count && !batch->error; i++) {
        Definition *definition = batch->definitions[i];
        g_autoptr(GBytes) bytes =
            sources_read_class(world->sources, jar, definition->name->text, &batch->error);
        world_outline(world, definition, bytes);
    }
    if (--*batch->left == 0 || sources_is_small(world->sources, jar))
        sources_rest(world->sources, jar);
    batch->is_done = true;
    return true;
}

static void *read_all(void *world)
{
    while (read_next(world))
        continue;
    return NULL;
}

void world_await(World *world, Batch *batch)
{
    while (!batch->is_done)
        if (!read_next(world))
            g_thread_yield();
    if (batch->error && !world->error)
        world->error = g_steal_pointer(&batch->error);
    g_clear_error(&batch->error);
}

static void make_batches(World *world)
{
    g_autofree Batch **latest = g_new0(Batch *, world->sources->jars->len + 1);
    for (guint i = 0; i < world->queue->len && !world->error; i++) {
        Definition *definition = world->queue->pdata[i];
        Batch **slot = &latest[MIN(definition->jar, world->sources->jars->len)];
        Batch *batch = *slot;
        if (!definition->is_queued ||
            !(batch || sources_prepare(world->sources, definition->jar, &world->error)))
            continue;
        if (!batch || batch->count == BATCH_SIZE) {
            atomic_uint *left = batch ? batch->left : ARENA_NEW(&world->arena, atomic_uint, 1);
            batch = *slot = ARENA_NEW(&world->arena, Batch, 1);
            batch->left = left;
            ++*left;
            g_ptr_array_add(world->batches, batch);
        }
        definition->is_queued = false;
        definition->batch = batch;
        batch->definitions[batch->count++] = definition;
    }
}

void world_begin_fetch(World *world)
{
    if (world->queue->len >= FEWEST_WORTH_A_THREAD) {
        make_batches(world);
        for (guint i = 1; i < MIN(parallel_threads(), world->batches->len); i++)
            g_ptr_array_add(world->threads, g_thread_try_new("reader", read_all, world, NULL));
    }
    /* The others are read when they are asked for. */
    g_ptr_array_set_size(world->queue, 0);
}

void world_end_fetch(World *world)
{
    for (guint i = 0; i < world->batches->len; i++)
        world_await(world, world->batches->pdata[i]);
    for (guint i = 0; i < world->threads->len; i++)
        if (world->threads->pdata[i])
            g_thread_join(world->threads->pdata[i]);
    g_ptr_array_set_size(world->threads, 0);
    g_ptr_array_set_size(world->batches, 0);
    world->next_batch = 0;
    g_ptr_array_set_size(world->queue, 0);
}
