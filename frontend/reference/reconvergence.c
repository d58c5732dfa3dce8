/* Finds each branch's immediate post-dominator, ignoring the ways that only lead out of the function.
 *
 *     if (a) {
 *         if (failed) { *flag = 1; return; }     <- a dead end
 *         ...
 *     }
 *     here();
 *
 * Taken strictly, nothing post-dominates `if (a)`, but hardware retires the lanes that return and gathers the
 * others at here(). So an edge into a dead end is dropped if its branch has a better way to go. A loop that
 * loses all its exits in this way is given one at its head.
 */
#include "frontend/reference/reconvergence.h"

#include "frontend/reference/graph.h"

/* Of the ways out of a branch, only those with the best prospect count. */
typedef enum Prospect { ONLY_EXITS, DEAD_END, DEAD_END_WITH_BARRIER, REJOINS } Prospect;

typedef struct Analysis {
    const PtxFunction *function;
    FlowFacts *facts;
    Graph graph; /* of the instructions, and the end of the body */
    GraphTree tree;
    Prospect *prospects; /* of entering a node from its immediate dominator */
} Analysis;

static bool leaves_function(PtxOperation operation)
{
    return operation == PTX_RET || operation == PTX_EXIT || operation == PTX_TRAP || operation == PTX_BRKPT;
}

static void connect_instruction(Analysis *analysis, uint32_t node)
{
    const PtxInstruction *instruction = &analysis->function->body.items[node];
    PtxOperation operation = instruction->opcode->operation;
    if (instruction->guard || !(operation == PTX_BRA || operation == PTX_BRX || leaves_function(operation)))
        graph_connect(&analysis->graph, node, node + 1);
    if (operation == PTX_BRA)
        graph_connect(&analysis->graph, node, (uint32_t)instruction->operands[0].target);
    for (size_t i = 0; operation == PTX_BRX && i < instruction->operands[1].count; i++)
        graph_connect(&analysis->graph, node, (uint32_t)instruction->operands[1].elements[i].target);
}

static void mark_exits(Analysis *analysis)
{
    ARRAY_EACH (place, analysis->tree.postorder) {
        uint32_t node = analysis->tree.postorder.items[place];
        GraphNodes successors = analysis->graph.successors[node];
        analysis->facts[node].only_exits =
            !successors.count ||
            (successors.count == 1 && analysis->function->body.items[node].opcode->operation == PTX_BRA &&
             analysis->facts[successors.items[0]].only_exits);
    }
}

static bool may_wait_for_block(const Analysis *analysis, uint32_t node)
{
    if (node == analysis->function->body.count)
        return false;
    const PtxInstruction *instruction = &analysis->function->body.items[node];
    if (instruction->opcode->operation == PTX_CALL) {
        const PtxOperand *callee = &instruction->operands[PTX_CALL_CALLEE];
        return callee->kind != PTX_FUNCTION || callee->function->is_defined;
    }
    return is_block_barrier(instruction->opcode->operation);
}

/* A node begins a dead end if one edge enters the code that it dominates, and none leaves but to exit. */
static void judge_prospects(Analysis *analysis)
{
    const GraphTree *tree = &analysis->tree;
    Arena *arena = analysis->graph.arena;
    /* Under a node, the place of the highest dominator that is needed to hold both ends of an edge. */
    uint32_t *reach = ARENA_ARRAY(arena, uint32_t, analysis->graph.count);
    uint32_t *entries = ARENA_ARRAY(arena, uint32_t, analysis->graph.count);
    bool *has_barrier = ARENA_ARRAY(arena, bool, analysis->graph.count);
    ARRAY_EACH (place, tree->postorder) {
        uint32_t node = tree->postorder.items[place];
        ARRAY_EACH (i, analysis->graph.successors[node]) {
            uint32_t successor = analysis->graph.successors[node].items[i];
            if (analysis->facts[successor].only_exits)
                continue;
            uint32_t holder = graph_common_dominator(tree, node, successor);
            entries[successor] += holder != successor;
            if (tree->place[holder] > reach[node])
                reach[node] = tree->place[holder];
        }
    }
    ARRAY_EACH (place, tree->postorder) {
        uint32_t node = tree->postorder.items[place], parent = tree->parent[node];
        has_barrier[node] |= may_wait_for_block(analysis, node);
        has_barrier[parent] |= has_barrier[node];
        if (reach[node] > reach[parent])
            reach[parent] = reach[node];
        analysis->prospects[node] = entries[node] != 1 || reach[node] > place ? REJOINS
                                    : has_barrier[node]                       ? DEAD_END_WITH_BARRIER
                                                                              : DEAD_END;
    }
}

static Prospect prospect_of_edge(const Analysis *analysis, uint32_t from, uint32_t to)
{
    if (analysis->facts[to].only_exits)
        return ONLY_EXITS;
    return analysis->tree.parent[to] == from && to != from ? analysis->prospects[to] : REJOINS;
}

/* Adds, reversed, those of a node's edges that count. Returns whether one of them leaves its cycle. */
static bool keep_best_edges(Analysis *analysis, uint32_t node, Graph *reversed)
{
    GraphNodes successors = analysis->graph.successors[node];
    FlowFacts *facts = analysis->facts;
    Prospect best = ONLY_EXITS;
    bool is_in_loop = false, leaves_cycle = false;
    ARRAY_EACH (i, successors) {
        Prospect prospect = prospect_of_edge(analysis, node, successors.items[i]);
        best = prospect > best ? prospect : best;
        is_in_loop |= facts[successors.items[i]].cycle == facts[node].cycle;
    }
    ARRAY_EACH (i, successors) {
        uint32_t successor = successors.items[i];
        Prospect prospect = prospect_of_edge(analysis, node, successor);
        if (prospect == best) {
            graph_connect(reversed, successor, node);
            leaves_cycle |= facts[successor].cycle != facts[node].cycle;
        } else if (prospect != ONLY_EXITS) {
            facts[successor].ends_loop = is_in_loop;
        }
    }
    return leaves_cycle;
}

static void find_joins(Analysis *analysis)
{
    uint32_t outside = analysis->graph.count;
    GraphNodes nodes = analysis->tree.postorder;
    Graph reversed = graph_create(analysis->graph.arena, outside + 1);
    bool *has_way_out = ARENA_ARRAY(reversed.arena, bool, outside);
    ARRAY_EACH (i, nodes)
        has_way_out[analysis->facts[nodes.items[i]].cycle] |=
            keep_best_edges(analysis, nodes.items[i], &reversed);
    ARRAY_EACH (i, nodes)
        if (analysis->facts[nodes.items[i]].cycle == nodes.items[i] && !has_way_out[nodes.items[i]])
            graph_connect(&reversed, outside, nodes.items[i]);

    GraphTree tree = graph_dominators(&reversed, outside);
    ARRAY_EACH (i, nodes) {
        GraphNodes ways = reversed.predecessors[nodes.items[i]];
        uint32_t join = ways.items[0];
        for (size_t way = 1; way < ways.count && ways.items[way] != outside; way++)
            join = graph_common_dominator(&tree, join, ways.items[way]);
        analysis->facts[nodes.items[i]].join = join == outside ? NO_JOIN : join;
    }
}

const FlowFacts *find_reconvergence(const PtxFunction *function, Arena *arena)
{
    Arena scratch = {0};
    uint32_t count = (uint32_t)function->body.count + 1;
    Analysis analysis = {.function = function,
                         .facts = ARENA_ARRAY(arena, FlowFacts, count),
                         .graph = graph_create(&scratch, count),
                         .prospects = ARENA_ARRAY(&scratch, Prospect, count)};
    ARRAY_EACH (node, function->body)
        connect_instruction(&analysis, (uint32_t)node);
    analysis.tree = graph_dominators(&analysis.graph, 0);
    const uint32_t *cycles = graph_components(&analysis.graph, &analysis.tree);
    for (uint32_t node = 0; node < count; node++)
        analysis.facts[node].cycle = cycles[node];
    mark_exits(&analysis);
    judge_prospects(&analysis);
    find_joins(&analysis);
    arena_free(&scratch);
    return analysis.facts;
}
