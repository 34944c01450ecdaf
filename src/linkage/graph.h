/* A graph that outlives the run: nodes found by key, each with fixed data and, once known, a list
 * of edges. The cached part is mapped, not read, so a run pays only for the nodes that it visits.
 */
#pragma once

#include "base/cache.h"

typedef struct Graph Graph;
typedef guint32 NodeId; /* counted from 1; 0 is none */

/* What earlier runs saved under the key, or an empty graph. */
Graph *graph_open(Cache *cache, const Digest *key);
/* Forgets all, in the cache too once saved. */
void graph_reset(Graph *graph);
/* Does nothing unless graph_mark_changed was called. */
void graph_save(Graph *graph);
void graph_mark_changed(Graph *graph);
void graph_free(Graph *graph);

guint graph_count(const Graph *graph);
NodeId graph_find(const Graph *graph, guint64 key);
/* The key must be new. The data is `head` followed by `text`, which may be NULL. */
NodeId graph_add(Graph *graph, guint64 key, const void *head, size_t size, const char *text);
void graph_set_edges(Graph *graph, NodeId node, const guint32 *edges, guint count);

/* Hints that graph_find will follow: first for the table, a little later for the node. */
void graph_prefetch(const Graph *graph, guint64 key, bool is_second);

guint64 graph_key(const Graph *graph, NodeId node);
/* These two are valid until the graph next changes. Data is aligned to 4 bytes. */
const void *graph_data(const Graph *graph, NodeId node);
/* NULL if they were never set. */
const guint32 *graph_edges(const Graph *graph, NodeId node, guint *count);
