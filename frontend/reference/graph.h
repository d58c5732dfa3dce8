/* Directed graphs of numbered nodes, with the searches that reconvergence.c needs. */
#ifndef FRONTEND_REFERENCE_GRAPH_H
#define FRONTEND_REFERENCE_GRAPH_H

#include "ir/support/arena.h"

#include <stdint.h>

#define GRAPH_NONE UINT32_MAX

typedef ARRAY(uint32_t) GraphNodes;

typedef struct Graph {
    Arena *arena;
    uint32_t count;
    GraphNodes *successors, *predecessors;
} Graph;

/* The dominators of the nodes that a root reaches. Other nodes have GRAPH_NONE as their parent. */
typedef struct GraphTree {
    GraphNodes postorder;
    uint32_t *place;  /* in the postorder, so that a node's is below its dominators' */
    uint32_t *parent; /* the immediate dominator; the root is its own */
} GraphTree;

Graph graph_create(Arena *arena, uint32_t count);
void graph_connect(Graph *graph, uint32_t from, uint32_t to);
GraphTree graph_dominators(const Graph *graph, uint32_t root);
uint32_t graph_common_dominator(const GraphTree *tree, uint32_t left, uint32_t right);
/* For each node, the first that the search met of those that share a cycle with it, or else itself. */
uint32_t *graph_components(const Graph *graph, const GraphTree *tree);

#endif
