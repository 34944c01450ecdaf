/* The cache holds two layers: a large base, which is mapped, and what later runs added, which is
 * small enough to copy and to write again. Ids and offsets run on from one into the other. When the
 * second grows large, both are saved as a new base.
 *
 * A layer is a header, the nodes, the late edges (pairs of a base node and an offset), the words
 * (data, and edge lists that start with their length) and, in the base, the hash table. */
#include "linkage/graph.h"

#include <string.h>

#define KIND "links"

enum {
    MOST_RECENT_BYTES = 512 * 1024,
    FIRST_SLOT_COUNT = 1024
};

typedef struct {
    guint64 key;
    guint32 data;
    guint32 edges; /* 0 until set */
} Node;

typedef struct {
    guint64 base_id; /* random: it ties a recent layer to the base that it continues */
    guint32 node_count;
    guint32 late_count;
    guint32 word_count;
    guint32 slot_count;
} Header;

typedef struct {
    Node *nodes;
    guint32 *words;
    NodeId *slots;
    guint32 node_count;
    guint32 word_count;
    guint32 slot_count;
} Layer;

struct Graph {
    Cache *cache;
    Digest base_key;
    Digest recent_key;
    GBytes *mapped;
    guint64 base_id;
    Layer base;
    Layer recent;
    guint32 node_room;
    guint32 word_room;
    GHashTable *late_edges; /* base node -> offset */
    bool is_changed;
};

static const Node *node_of(const Graph *graph, NodeId id)
{
    guint32 base_count = graph->base.node_count;
    return id <= base_count ? &graph->base.nodes[id - 1]
                            : &graph->recent.nodes[id - base_count - 1];
}

static const guint32 *words_at(const Graph *graph, guint32 offset)
{
    guint32 base_count = graph->base.word_count;
    return offset < base_count ? &graph->base.words[offset]
                               : &graph->recent.words[offset - base_count];
}

static NodeId *find_slot(const Graph *graph, const Layer *layer, guint64 key)
{
    guint32 mask = layer->slot_count - 1;
    guint32 at = key & mask;
    while (layer->slots[at] && node_of(graph, layer->slots[at])->key != key)
        at = (at + 1) & mask;
    return &layer->slots[at];
}

/* Gives the layer a new table, at most half full, of the nodes from `first` on. */
static void index_nodes(const Graph *graph, Layer *layer, NodeId first)
{
    guint count = graph_count(graph);
    g_free(layer->slots);
    layer->slot_count = MAX(FIRST_SLOT_COUNT, 2U << g_bit_storage(count + 1 - first));
    layer->slots = g_new0(NodeId, layer->slot_count);
    guint32 mask = layer->slot_count - 1;
    for (NodeId id = first; id <= count; id++) {
        guint32 at = node_of(graph, id)->key & mask;
        while (layer->slots[at])
            at = (at + 1) & mask;
        layer->slots[at] = id;
    }
}

static guint32 *reserve_words(Graph *graph, size_t count, guint32 *offset)
{
    Layer *recent = &graph->recent;
    if (recent->word_count + count > graph->word_room) {
        graph->word_room = (guint32)(2 * (recent->word_count + count));
        recent->words = g_renew(guint32, recent->words, graph->word_room);
    }
    *offset = graph->base.word_count + recent->word_count;
    recent->word_count += count;
    return recent->words + recent->word_count - count;
}

static Layer layer_in(const Header *header, const guint32 **late)
{
    Layer layer = {.nodes = (Node *)(header + 1),
                   .node_count = header->node_count,
                   .word_count = header->word_count,
                   .slot_count = header->slot_count};
    *late = (const guint32 *)(layer.nodes + layer.node_count);
    layer.words = (guint32 *)*late + 2 * (size_t)header->late_count;
    layer.slots = layer.words + layer.word_count;
    return layer;
}

static void load_recent(Graph *graph)
{
    g_autoptr(GBytes) bytes = cache_get(graph->cache, KIND, &graph->recent_key);
    const Header *header = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    if (!header || header->base_id != graph->base_id)
        return;
    const guint32 *late;
    Layer saved = layer_in(header, &late);
    graph->recent.nodes = g_memdup2(saved.nodes, saved.node_count * sizeof(Node));
    graph->recent.words = g_memdup2(saved.words, saved.word_count * sizeof(guint32));
    graph->recent.node_count = graph->node_room = saved.node_count;
    graph->recent.word_count = graph->word_room = saved.word_count;
    for (size_t i = 0; i < header->late_count; i++)
        g_hash_table_insert(graph->late_edges, GUINT_TO_POINTER(late[2 * i]),
                            GUINT_TO_POINTER(late[2 * i + 1]));
}

Graph *graph_open(Cache *cache, const Digest *key)
{
    Graph *graph = g_new0(Graph, 1);
    graph->cache = cache;
    graph->base_key = *key;
    graph->recent_key = digest_of_texts(key->hex, "recent", NULL);
    graph->late_edges = g_hash_table_new(NULL, NULL);
    graph->mapped = cache_get(cache, KIND, key);
    if (!graph->mapped) {
        graph_reset(graph);
        return graph;
    }
    const Header *header = g_bytes_get_data(graph->mapped, NULL);
    const guint32 *late;
    graph->base = layer_in(header, &late);
    graph->base_id = header->base_id;
    load_recent(graph);
    index_nodes(graph, &graph->recent, graph->base.node_count + 1);
    return graph;
}

void graph_reset(Graph *graph)
{
    g_clear_pointer(&graph->mapped, g_bytes_unref);
    g_hash_table_remove_all(graph->late_edges);
    graph->base = (Layer){0};
    graph->recent.node_count = graph->recent.word_count = 0;
    index_nodes(graph, &graph->recent, 1);
    guint32 offset;
    *reserve_words(graph, 1, &offset) = 0; /* so that no list has the offset 0 */
}

static void save_recent(const Graph *graph)
{
    const Layer *recent = &graph->recent;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, 2 * sizeof(guint32));
    GHashTableIter late;
    g_hash_table_iter_init(&late, graph->late_edges);
    for (void *node, *offset; g_hash_table_iter_next(&late, &node, &offset);)
        g_array_append_vals(pairs, (guint32[]){GPOINTER_TO_UINT(node), GPOINTER_TO_UINT(offset)},
                            1);
    Header header = {graph->base_id, recent->node_count, pairs->len, recent->word_count, 0};
    CachePart parts[] = {
        {&header, sizeof header},
        {recent->nodes, recent->node_count * sizeof(Node)},
        {pairs->data, 2 * sizeof(guint32) * pairs->len},
        {recent->words, recent->word_count * sizeof(guint32)},
    };
    cache_put_parts(graph->cache, KIND, &graph->recent_key, parts, G_N_ELEMENTS(parts));
}

static void save_as_base(const Graph *graph)
{
    const Layer *base = &graph->base;
    const Layer *recent = &graph->recent;
    Layer merged = {0};
    if (graph->mapped)
        index_nodes(graph, &merged, 1);
    const Layer *table = graph->mapped ? &merged : recent;

    g_autofree Node *nodes = g_memdup2(base->nodes, base->node_count * sizeof(Node));
    GHashTableIter late;
    g_hash_table_iter_init(&late, graph->late_edges);
    for (void *node, *offset; g_hash_table_iter_next(&late, &node, &offset);)
        nodes[GPOINTER_TO_UINT(node) - 1].edges = GPOINTER_TO_UINT(offset);
    Header header = {(guint64)g_random_int() << 32 | g_random_int(), graph_count(graph), 0,
                     base->word_count + recent->word_count, table->slot_count};
    CachePart parts[] = {
        {&header, sizeof header},
        {nodes, base->node_count * sizeof(Node)},
        {recent->nodes, recent->node_count * sizeof(Node)},
        {base->words, base->word_count * sizeof(guint32)},
        {recent->words, recent->word_count * sizeof(guint32)},
        {table->slots, table->slot_count * sizeof(NodeId)},
    };
    cache_put_parts(graph->cache, KIND, &graph->base_key, parts, G_N_ELEMENTS(parts));
    g_free(merged.slots);
}

void graph_save(Graph *graph)
{
    if (!graph->is_changed)
        return;
    size_t recent_bytes =
        graph->recent.node_count * sizeof(Node) + graph->recent.word_count * sizeof(guint32);
    if (graph->mapped && recent_bytes <= MOST_RECENT_BYTES)
        save_recent(graph);
    else
        save_as_base(graph);
    graph->is_changed = false;
}

void graph_mark_changed(Graph *graph)
{
    graph->is_changed = true;
}

void graph_free(Graph *graph)
{
    if (!graph)
        return;
    g_bytes_unref(graph->mapped);
    g_hash_table_unref(graph->late_edges);
    g_free(graph->recent.nodes);
    g_free(graph->recent.words);
    g_free(graph->recent.slots);
    g_free(graph);
}

guint graph_count(const Graph *graph)
{
    return graph->base.node_count + graph->recent.node_count;
}

NodeId graph_find(const Graph *graph, guint64 key)
{
    NodeId id = graph->mapped ? *find_slot(graph, &graph->base, key) : 0;
    return id ? id : *find_slot(graph, &graph->recent, key);
}

void graph_prefetch(const Graph *graph, guint64 key, bool is_second)
{
    const Layer *layer = graph->mapped ? &graph->base : &graph->recent;
    const NodeId *slot = &layer->slots[key & (layer->slot_count - 1)];
    if (!is_second)
        __builtin_prefetch(slot);
    else if (*slot)
        __builtin_prefetch(node_of(graph, *slot));
}

NodeId graph_add(Graph *graph, guint64 key, const void *head, size_t size, const char *text)
{
    Layer *recent = &graph->recent;
    size_t text_size = text ? strlen(text) + 1 : 0;
    size_t word_count = (size + text_size + 3) / 4;
    Node node = {.key = key};
    guint32 *words = reserve_words(graph, word_count, &node.data);
    words[word_count - 1] = 0;
    memcpy(words, head, size);
    if (text)
        memcpy((char *)words + size, text, text_size);

    if (recent->node_count == graph->node_room) {
        graph->node_room = 2 * graph->node_room + 256;
        recent->nodes = g_renew(Node, recent->nodes, graph->node_room);
    }
    NodeId *slot = find_slot(graph, recent, key);
    recent->nodes[recent->node_count++] = node;
    *slot = graph_count(graph);
    if (recent->node_count > recent->slot_count / 2)
        index_nodes(graph, recent, graph->base.node_count + 1);
    return graph_count(graph);
}

void graph_set_edges(Graph *graph, NodeId node, const guint32 *edges, guint count)
{
    guint32 offset;
    guint32 *words = reserve_words(graph, 1 + (size_t)count, &offset);
    words[0] = count;
    if (count)
        memcpy(words + 1, edges, count * sizeof *edges);
    if (node <= graph->base.node_count)
        g_hash_table_insert(graph->late_edges, GUINT_TO_POINTER(node), GUINT_TO_POINTER(offset));
    else
        ((Node *)node_of(graph, node))->edges = offset;
    graph->is_changed = true;
}

guint64 graph_key(const Graph *graph, NodeId node)
{
    return node_of(graph, node)->key;
}

const void *graph_data(const Graph *graph, NodeId node)
{
    return words_at(graph, node_of(graph, node)->data);
}

const guint32 *graph_edges(const Graph *graph, NodeId node, guint *count)
{
    guint32 offset = node_of(graph, node)->edges;
    if (!offset && node <= graph->base.node_count)
        offset = GPOINTER_TO_UINT(g_hash_table_lookup(graph->late_edges, GUINT_TO_POINTER(node)));
    if (!offset)
        return NULL;
    const guint32 *words = words_at(graph, offset);
    *count = words[0];
    return words + 1;
}
