/* Dominators by iteration to a fixed point, and strongly connected components by a second, backward search.
 */
#include "frontend/reference/graph.h"

#include <stdbool.h>

Graph graph_create(Arena *arena, uint32_t count)
{
    return (Graph){arena, count, ARENA_ARRAY(arena, GraphNodes, count),
                   ARENA_ARRAY(arena, GraphNodes, count)};
}

void graph_connect(Graph *graph, uint32_t from, uint32_t to)
{
    ARRAY_PUSH(graph->arena, graph->successors[from], to);
    ARRAY_PUSH(graph->arena, graph->predecessors[to], from);
}

static uint32_t *unknown_for_each_node(const Graph *graph)
{
    uint32_t *nodes = ARENA_ARRAY(graph->arena, uint32_t, graph->count);
    for (uint32_t node = 0; node < graph->count; node++)
        nodes[node] = GRAPH_NONE;
    return nodes;
}

static void search(const Graph *graph, uint32_t root, GraphTree *tree)
{
    uint32_t *edges_taken = unknown_for_each_node(graph);
    GraphNodes stack = {0};
    ARRAY_PUSH(graph->arena, stack, root);
    edges_taken[root] = 0;
    while (stack.count) {
        uint32_t node = ARRAY_LAST(stack);
        if (edges_taken[node] == graph->successors[node].count) {
            tree->place[node] = (uint32_t)tree->postorder.count;
            ARRAY_PUSH(graph->arena, tree->postorder, node);
            stack.count--;
            continue;
        }
        uint32_t successor = graph->successors[node].items[edges_taken[node]++];
        if (edges_taken[successor] == GRAPH_NONE) {
            edges_taken[successor] = 0;
            ARRAY_PUSH(graph->arena, stack, successor);
        }
    }
}

uint32_t graph_common_dominator(const GraphTree *tree, uint32_t left, uint32_t right)
{
    while (left != right) {
        if (tree->place[left] < tree->place[right])
            left = tree->parent[left];
        else
            right = tree->parent[right];
    }
    return left;
}

GraphTree graph_dominators(const Graph *graph, uint32_t root)
{
    GraphTree tree = {.place = unknown_for_each_node(graph), .parent = unknown_for_each_node(graph)};
    search(graph, root, &tree);
    tree.parent[root] = root;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t place = tree.postorder.count; place--;) {
            uint32_t node = tree.postorder.items[place], parent = GRAPH_NONE;
            if (node == root)
                continue;
            ARRAY_EACH (i, graph->predecessors[node]) {
                uint32_t from = graph->predecessors[node].items[i];
                if (tree.parent[from] != GRAPH_NONE)
                    parent = parent == GRAPH_NONE ? from : graph_common_dominator(&tree, parent, from);
            }
            has_changed |= parent != tree.parent[node];
            tree.parent[node] = parent;
        }
    }
    return tree;
}

uint32_t *graph_components(const Graph *graph, const GraphTree *tree)
{
    uint32_t *component = unknown_for_each_node(graph);
    GraphNodes stack = {0};
    for (size_t place = tree->postorder.count; place--;) {
        uint32_t head = tree->postorder.items[place];
        ARRAY_PUSH(graph->arena, stack, head);
        while (stack.count) {
            uint32_t node = ARRAY_POP(stack);
            if (component[node] != GRAPH_NONE || tree->parent[node] == GRAPH_NONE)
                continue;
            component[node] = head;
            ARRAY_EACH (i, graph->predecessors[node])
                ARRAY_PUSH(graph->arena, stack, graph->predecessors[node].items[i]);
        }
    }
    return component;
}
