/* Lists the pairs of accesses that a warp can run with no barrier between them, then looks for the largest
 * block in which none collides.
 *
 * The work has a limit that grows with the kernel's size. Past it, the pair at hand is a hazard in every
 * shape.
 */
#include "ir/analysis/synchrony/collision.h"

#include <string.h>

enum { BASE_WORK = 20000000, WORK_PER_VALUE = 500, MOST_PAIRS = 1 << 18, USUAL_WIDTH = 16 };

/* Accesses of one block with no barrier between them. */
typedef struct Run {
    IrValues accesses, writes;
} Run;

typedef ARRAY(Run) Runs;

typedef struct Search {
    const Survey *survey;
    IrLockstep lockstep;
    Arena scratch;
    Runs *runs;        /* by block id: one more than the block has barriers */
    uint32_t *visited; /* by block id: the latest walk that came there */
    uint32_t walk_count;
    ARRAY(const IrBlock *) unvisited;
    Map listed;
    ARRAY(Pair) pairs;
    Constraints *system;
    uint64_t most_work;
} Search;

static bool is_exhausted(const Search *search)
{
    return search->system->work > search->most_work || search->pairs.count > MOST_PAIRS;
}

/* Two arguments may be one buffer, but only volatile accesses are taken to count on that. */
static bool may_alias(const Search *search, const IrValue *a, const IrValue *b)
{
    const IrValue *first = a->access.root, *second = b->access.root;
    bool is_same = have_same_root(a, b);
    if (a->access.space != b->access.space ||
        (!is_same && first && second && first->op == IR_ADDRESS && second->op == IR_ADDRESS))
        return false;
    if (a->access.space == IR_SHARED || search->lockstep == IR_LOCKSTEP_ON)
        return true;
    return is_same ? a->access.is_volatile || b->access.is_volatile
                   : a->access.is_volatile && b->access.is_volatile;
}

/* Pairs that differ only by one constant in both indices collide alike, so unrolled code makes few. */
static bool is_listed(Search *search, Pair pair)
{
    const IrValue *a = pair.accesses[0], *b = pair.accesses[1];
    bool are_alike = have_same_root(a, b) && a->access.scale == b->access.scale &&
                     a->operands[0]->type == b->operands[0]->type;
    uint64_t key[9] = {pair.carrier, have_same_root(a, b)};
    if (a->op == IR_STORE && b->op == IR_STORE && a->operands[1] == b->operands[1])
        key[1] += 2 * ((uint64_t)a->operands[1]->id + 1);
    for (int i = 0; i < 2; i++) {
        const IrValue *access = pair.accesses[i], *index = access->operands[0];
        const IrValue *constant = index->op == IR_ADD ? index->operands[1] : index;
        if (are_alike && constant->op == IR_CONSTANT) {
            key[2] += i ? 0 - constant->bits : constant->bits;
            index = constant == index ? NULL : index->operands[0];
        }
        key[3 + i] = (uintptr_t)index;
        key[5 + i] = (uintptr_t)search->survey->guards[access->block->id];
        key[7 + i] = access->access.scale * 16U + ir_type_size(ir_accessed_type(access));
    }
    size_t count = search->listed.count;
    map_place(&search->listed, &search->scratch, key, sizeof key);
    return search->listed.count == count;
}

static void consider(Search *search, const IrValue *first, const IrValue *second, uint32_t carrier)
{
    bool are_atomic = first->op >= IR_ATOMIC && second->op >= IR_ATOMIC;
    Pair pair = {{first, second}, carrier};
    search->system->work++;
    if (first != second && !are_atomic && may_alias(search, first, second) && !is_listed(search, pair))
        ARRAY_PUSH(&search->scratch, search->pairs, pair);
}

static void pair_within(Search *search, const Run *run)
{
    size_t writes_before = 0;
    for (size_t j = 0; j < run->accesses.count && !is_exhausted(search); j++) {
        const IrValue *second = run->accesses.items[j];
        bool is_load = second->op == IR_LOAD;
        for (size_t i = 0; i < (is_load ? writes_before : j); i++)
            consider(search, (is_load ? run->writes : run->accesses).items[i], second, IR_NO_STEP);
        writes_before += !is_load;
    }
}

static void pair_across(Search *search, const Run *earlier, const Run *later, uint32_t carrier)
{
    for (size_t i = 0; i < earlier->writes.count && !is_exhausted(search); i++)
        ARRAY_EACH (j, later->accesses)
            consider(search, earlier->writes.items[i], later->accesses.items[j], carrier);
    for (size_t j = 0; j < later->writes.count && !is_exhausted(search); j++)
        ARRAY_EACH (i, earlier->accesses)
            if (earlier->accesses.items[i]->op == IR_LOAD)
                consider(search, earlier->accesses.items[i], later->writes.items[j], carrier);
}

/* Goes on from the end of a block. A repeat matters only in a loop that holds `origin`: the walk has entered
 * any other at its header already. */
static void leave(Search *search, const IrBlock *block, const IrBlock *origin, uint32_t *repeated)
{
    const Survey *survey = search->survey;
    const IrStep *step = survey_step(survey, block);
    bool repeats = step->leave == IR_LEAVE_REPEAT;
    if (repeats && ir_step_holds(&survey->outline, &survey->outline.steps.items[step->loop], origin))
        repeated[step->loop] = origin->id + 1;
    const Flow *flow = &survey->flows[block->id];
    for (uint32_t i = repeats; i < flow->count; i++) {
        if (search->visited[flow->next[i]->id] != search->walk_count)
            ARRAY_PUSH(&search->scratch, search->unvisited, flow->next[i]);
        search->visited[flow->next[i]->id] = search->walk_count;
    }
}

/* Pairs the last run of `origin` with all that can follow it: first with no loop around it repeating, and
 * then, from the innermost outwards, with each that does. `repeated`, by LOOP step, is the latest origin's id
 * plus 1. */
static void walk_from(Search *search, const IrBlock *origin, uint32_t *repeated)
{
    const IrStep *steps = search->survey->outline.steps.items;
    uint32_t carrier = IR_NO_STEP, next_loop = survey_step(search->survey, origin)->loop;
    search->walk_count++;
    leave(search, origin, origin, repeated);
    for (;;) {
        while (search->unvisited.count) {
            const IrBlock *block = ARRAY_POP(search->unvisited);
            const Runs *runs = &search->runs[block->id];
            search->system->work++;
            pair_across(search, &ARRAY_LAST(search->runs[origin->id]), &runs->items[0], carrier);
            if (runs->count == 1)
                leave(search, block, origin, repeated);
        }
        while (next_loop != IR_NO_STEP && repeated[next_loop] != origin->id + 1)
            next_loop = steps[next_loop].loop;
        if (next_loop == IR_NO_STEP)
            return;
        carrier = next_loop;
        next_loop = steps[carrier].loop;
        search->walk_count++;
        ARRAY_PUSH(&search->scratch, search->unvisited, steps[carrier].block);
    }
}

/* Leaves out the memory that nothing writes, and global buffers that are never accessed as volatile. */
static void find_runs(Search *search)
{
    const IrFunction *function = search->survey->function;
    Arena *scratch = &search->scratch;
    /* By the root's id; the last is for accesses without one. */
    bool *is_volatile = ARENA_ARRAY(scratch, bool, function->value_count + 1);
    bool is_written[IR_SPACE_COUNT] = {0};
    IR_EACH_IN_FUNCTION (value, function) {
        if (!ir_is_access(value))
            continue;
        is_volatile[value->access.root ? value->access.root->id : function->value_count] |=
            value->access.is_volatile;
        is_written[value->access.space] |= value->op != IR_LOAD;
    }
    search->runs = ARENA_ARRAY(scratch, Runs, function->blocks.count);
    IR_EACH_IN_FUNCTION (value, function) {
        Runs *runs = &search->runs[value->block->id];
        if (!runs->count)
            ARRAY_PUSH(scratch, *runs, (Run){0});
        if (value->op == IR_BARRIER)
            ARRAY_PUSH(scratch, *runs, (Run){0});
        if (!ir_is_access(value) || !is_written[value->access.space])
            continue;
        bool is_watched = search->lockstep == IR_LOCKSTEP_ON ||
                          is_volatile[value->access.root ? value->access.root->id : function->value_count];
        if (value->access.space != IR_SHARED && (value->access.space != IR_GLOBAL || !is_watched))
            continue;
        ARRAY_PUSH(scratch, ARRAY_LAST(*runs).accesses, value);
        if (value->op != IR_LOAD)
            ARRAY_PUSH(scratch, ARRAY_LAST(*runs).writes, value);
    }
}

/* Returns an access whose pairs were not all listed, or NULL. */
static const IrValue *list_pairs(Search *search)
{
    const IrOutline *outline = &search->survey->outline;
    uint32_t *repeated = ARENA_ARRAY(&search->scratch, uint32_t, outline->steps.count);
    search->visited = ARENA_ARRAY(&search->scratch, uint32_t, search->survey->function->blocks.count);
    ARRAY_EACH (index, outline->steps) {
        const IrStep *step = &outline->steps.items[index];
        const Runs *runs = &search->runs[step->block->id];
        for (size_t i = 0; step->kind == IR_STEP_BLOCK && i < runs->count; i++) {
            if (!runs->items[i].accesses.count)
                continue;
            pair_within(search, &runs->items[i]);
            if (i + 1 == runs->count)
                walk_from(search, step->block, repeated);
            if (is_exhausted(search))
                return runs->items[i].accesses.items[0];
        }
    }
    return NULL;
}

/* The first pair from `start` on that may collide in the block, or the number of pairs. */
static size_t find_collision(Search *search, size_t start, const uint32_t block[3])
{
    while (start < search->pairs.count && !is_exhausted(search) &&
           !may_collide(search->survey, search->pairs.items[start], block, search->system))
        start++;
    return start;
}

/* Raises the safe block along one axis, as far as `most`. Returns the pair that stops it, or NULL. */
static const Pair *widen(Search *search, size_t start, uint32_t block[3], int axis, uint32_t most)
{
    const Pair *stop = NULL;
    uint32_t safe = block[axis];
    block[axis] = most;
    while (block[axis] > safe && (start = find_collision(search, start, block)) < search->pairs.count) {
        stop = &search->pairs.items[start++];
        uint32_t low = safe, high = block[axis];
        while (high - low > 1 && !is_exhausted(search)) {
            block[axis] = (low + high) / 2;
            *(may_collide(search->survey, *stop, block, search->system) ? &high : &low) = block[axis];
        }
        block[axis] = low;
    }
    return stop;
}

static void find_used_axes(const IrFunction *function, bool is_used[3])
{
    IR_EACH_IN_FUNCTION (value, function) {
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *id = value->operands[i];
            if (id->op == IR_SPECIAL && (id->special < IR_BLOCK_SIZE || id->special >= IR_GLOBAL_ID))
                is_used[id->special % 3] = true;
        }
    }
}

static IrHazard hazard_of(const Pair *pair)
{
    return (IrHazard){.first = pair->accesses[0], .second = pair->accesses[1]};
}

/* Several blocks may be largest: tile[y][x] is safe in 16 by 1024 and in 1024 by 1. The search starts from
 * two threads along each axis that the kernel reads, since its launches are likely to have more than one
 * there. */
static IrHazard find_safe_block(Search *search, size_t first, const uint32_t largest[3])
{
    bool is_used[3] = {0};
    find_used_axes(search->survey->function, is_used);
    uint32_t block[3];
    for (int axis = 0; axis < 3; axis++)
        block[axis] = is_used[axis] && largest[axis] > 1 ? 2 : 1;
    const Pair *cause = &search->pairs.items[first];
    size_t next = first;
    for (int axis = 3; (next = find_collision(search, next, block)) < search->pairs.count;
         block[--axis] = 1) {
        cause = &search->pairs.items[next];
        if (!axis)
            break;
    }
    if (block[0] * block[1] * block[2] == 1)
        return hazard_of(cause);
    /* A usual width comes first, or rows that are far too long could use up the room for more of them. */
    const Pair *stop = widen(search, first, block, 0, largest[0] < USUAL_WIDTH ? largest[0] : USUAL_WIDTH);
    for (int axis = 1; axis < 3; axis++)
        if (is_used[axis])
            widen(search, first, block, axis, largest[axis]);
    stop = stop ? stop : widen(search, first, block, 0, largest[0]);
    for (int axis = 1; axis < 3; axis++)
        if (!is_used[axis])
            widen(search, first, block, axis, largest[axis]);
    cause = stop ? stop : cause;
    IrHazard hazard = hazard_of(cause);
    memcpy(hazard.safe_block, block, sizeof block);
    return hazard;
}

IrHazard find_hazard(const Survey *survey, IrLockstep lockstep)
{
    const IrKernelInfo *kernel = survey->function->kernel;
    Search search = {.survey = survey, .lockstep = lockstep};
    search.system = ARENA_NEW(&search.scratch, Constraints);
    search.most_work = BASE_WORK + (uint64_t)WORK_PER_VALUE * survey->function->value_count;
    uint32_t largest[3];
    for (int axis = 0; axis < 3; axis++)
        largest[axis] =
            kernel && kernel->required_block[0] ? kernel->required_block[axis] : IR_MAX_BLOCK_THREADS;

    find_runs(&search);
    const IrValue *unfinished = list_pairs(&search);
    IrHazard hazard = {.first = unfinished, .second = unfinished};
    size_t first = find_collision(&search, 0, largest);
    if (!unfinished && first < search.pairs.count)
        hazard = find_safe_block(&search, first, largest);
    arena_free(&search.scratch);
    return hazard;
}
