/* Reads the announced classes on all processors. A jar serves one thread at a time, so a thread
 * inflates a small batch under the jar's lock and parses it outside. */
#include "base/parallel.h"
#include "linkage/world.h"

enum {
    BATCH_SIZE = 24,
    FEWEST_WORTH_A_THREAD = 8,
    JARS_OPENED_AHEAD = 8,
};

typedef struct {
    GPtrArray *definitions; /* of one jar */
    GMutex lock;
} Pile;

typedef struct {
    Pile *pile;
    guint first;
} Batch;

static void pile_free(void *data)
{
    Pile *pile = data;
    g_ptr_array_unref(pile->definitions);
    g_mutex_clear(&pile->lock);
    g_free(pile);
}

static bool read_batch(void *item, void *context, GError **error)
{
    const Batch *batch = item;
    const World *world = context;
    guint left = batch->pile->definitions->len - batch->first;
    guint count = MIN(left, BATCH_SIZE);
    Definition **definitions = (Definition **)batch->pile->definitions->pdata + batch->first;
    GBytes *files[BATCH_SIZE] = {0};

    g_mutex_lock(&batch->pile->lock);
    for (guint i = 0; i < count && !*error; i++)
        files[i] = sources_read_class(world->sources, definitions[i]->jar,
                                      definitions[i]->name->text, error);
    if (count == left)
        sources_rest(world->sources, definitions[0]->jar);
    g_mutex_unlock(&batch->pile->lock);

    for (guint i = 0; i < count; i++) {
        world_outline(world, definitions[i], files[i]);
        g_bytes_unref(files[i]);
    }
    return !*error;
}

static int highest_first(const void *a, const void *b)
{
    return (int)(*(Pile *const *)b)->definitions->len - (int)(*(Pile *const *)a)->definitions->len;
}

static GPtrArray *piles_of(const GPtrArray *queue)
{
    GPtrArray *piles = g_ptr_array_new_with_free_func(pile_free);
    g_autoptr(GHashTable) by_jar = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < queue->len; i++) {
        Definition *definition = queue->pdata[i];
        if (!definition->is_queued)
            continue;
        definition->is_queued = false;
        Pile *pile = g_hash_table_lookup(by_jar, GUINT_TO_POINTER(definition->jar));
        if (!pile) {
            pile = g_new0(Pile, 1);
            pile->definitions = g_ptr_array_new();
            g_hash_table_insert(by_jar, GUINT_TO_POINTER(definition->jar), pile);
            g_ptr_array_add(piles, pile);
        }
        g_ptr_array_add(pile->definitions, definition);
    }
    g_ptr_array_sort(piles, highest_first);
    return piles;
}

/* Opening a jar is slow, so the threads start on different ones. */
static GPtrArray *batches_of(const GPtrArray *piles)
{
    GPtrArray *batches = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(piles->len, JARS_OPENED_AHEAD); i++)
        g_ptr_array_add(batches, g_memdup2(&(Batch){piles->pdata[i], 0}, sizeof(Batch)));
    for (guint i = 0; i < piles->len; i++) {
        Batch batch = {piles->pdata[i], i < JARS_OPENED_AHEAD ? BATCH_SIZE : 0};
        for (; batch.first < batch.pile->definitions->len; batch.first += BATCH_SIZE)
            g_ptr_array_add(batches, g_memdup2(&batch, sizeof batch));
    }
    return batches;
}

static void want_supertypes(World *world, Definition *definition)
{
    const Outline *outline = definition->outline;
    Loader loader = sources_ships(world->sources, definition->jar) ? LOADER_JOB : LOADER_SYSTEM;
    for (guint i = 0; outline && i < outline->superclass_count + outline->interface_count; i++)
        world_want(world, loader, world_type(world, definition, i));
}

void world_fetch(World *world)
{
    while (world->queue->len >= FEWEST_WORTH_A_THREAD && !world->error) {
        g_autoptr(GPtrArray) piles = piles_of(world->queue);
        g_autoptr(GPtrArray) batches = batches_of(piles);
        g_ptr_array_set_size(world->queue, 0);
        parallel_each(batches, read_batch, world, &world->error);
        for (guint i = 0; i < piles->len; i++) {
            const GPtrArray *definitions = ((const Pile *)piles->pdata[i])->definitions;
            for (guint j = 0; j < definitions->len; j++)
                want_supertypes(world, definitions->pdata[j]);
        }
    }
    /* What is left is read when it is asked for. */
    g_ptr_array_set_size(world->queue, 0);
}
