/* Splits a warp into paths at its branches, and gathers them again at joins.
 *
 * One path runs. The others lie in a stack, and the topmost that is ready goes next. Lanes that reach their
 * join belong to no path until all its members have arrived or left.
 */
#include "frontend/reference/warp.h"

#include <string.h>

static void insert_path(Warp *warp, size_t place, Path path)
{
    memmove(&warp->paths[place + 1], &warp->paths[place], (warp->path_count++ - place) * sizeof path);
    warp->paths[place] = path;
}

Path warp_remove_path(Warp *warp, size_t place)
{
    Path path = warp->paths[place];
    memmove(&warp->paths[place], &warp->paths[place + 1], (--warp->path_count - place) * sizeof path);
    return path;
}

void warp_push_path(Warp *warp, Path path)
{
    warp->paths[warp->path_count++] = path;
}

/* Adds the lanes to a ready path that stands at the same point, if there is one. */
static bool merge_path(Warp *warp, Path path)
{
    for (size_t i = 0; i < warp->path_count; i++) {
        Path *other = &warp->paths[i];
        if (other->state == PATH_READY && other->next == path.next && other->frame == path.frame &&
            other->join == path.join) {
            other->lanes |= path.lanes;
            return true;
        }
    }
    return false;
}

void warp_resume_path(Warp *warp, Path path)
{
    path.state = PATH_READY;
    path.next++;
    if (!merge_path(warp, path))
        warp_push_path(warp, path);
}

void warp_suspend(Warp *warp, PathState state)
{
    warp->running.state = state;
    insert_path(warp, 0, warp->running);
    warp->running.lanes = 0;
}

bool warp_choose_path(Warp *warp)
{
    for (size_t place = warp->path_count; place--;) {
        if (warp->paths[place].state == PATH_READY) {
            warp->running = warp_remove_path(warp, place);
            return true;
        }
    }
    return false;
}

/* Joins */

void warp_open_join(Warp *warp, uint32_t place)
{
    Path *path = &warp->running;
    if (path->join && path->join->frame == path->frame && path->join->place == place)
        return;
    Block *block = warp->block;
    Join *join = block->spare_joins ? block->spare_joins : ARENA_NEW(&block->arena, Join);
    block->spare_joins = join->outer;
    *join = (Join){.place = place, .frame = path->frame, .members = path->lanes, .outer = path->join};
    path->join = join;
}

/* Sends on the lanes that have arrived, without those that have not. */
static void release(Warp *warp, Join *join)
{
    if (join->arrived)
        warp_push_path(
            warp,
            (Path){.lanes = join->arrived, .next = join->place, .frame = join->frame, .join = join->outer});
    join->members &= ~join->arrived;
    join->arrived = 0;
    if (!join->members) {
        join->outer = warp->block->spare_joins;
        warp->block->spare_joins = join;
    }
}

void warp_arrive_at_join(Warp *warp)
{
    Join *join = warp->running.join;
    join->arrived |= warp->running.lanes;
    warp->running.lanes = 0;
    if (join->arrived == join->members)
        release(warp, join);
}

Join *warp_leave_joins(Warp *warp, Join *join, Lanes lanes, const Frame *frame)
{
    while (join && (!frame || join->frame == frame)) {
        Join *outer = join->outer;
        join->members &= ~lanes;
        if (join->arrived == join->members)
            release(warp, join);
        join = outer;
    }
    return join;
}

bool warp_give_up_join(Warp *warp)
{
    for (size_t i = 0; i < warp->path_count; i++) {
        for (Join *join = warp->paths[i].join; join; join = join->outer) {
            if (join->arrived) {
                release(warp, join);
                return true;
            }
        }
    }
    return false;
}

bool warp_yield(Warp *warp)
{
    if (!warp->running.lanes || warp->running.lanes == warp->live)
        return false;
    warp->repeated_polls = warp->idle_polls = 0;
    warp->running.has_yielded = true;
    warp_suspend(warp, PATH_READY);
    for (size_t i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_READY && !warp->paths[i].has_yielded)
            return true;
    /* Every path has had its turn, so what they spin for may be the work of the lanes that wait for them. */
    for (size_t i = 0; i < warp->path_count; i++)
        warp->paths[i].has_yielded = false;
    warp_give_up_join(warp);
    return true;
}

/* Branches */

/* Lanes that leave a loop for a dead end lie under every path that is still in the loop, and collect there.
 */
static void wait_after_loop(Warp *warp, Path path, uint32_t cycle)
{
    if (merge_path(warp, path))
        return;
    const FlowFacts *flow = path.frame->routine->flow;
    size_t place = 0;
    while (place < warp->path_count &&
           !(warp->paths[place].frame == path.frame && flow[warp->paths[place].next].cycle == cycle))
        place++;
    insert_path(warp, place, path);
}

void warp_diverge(Warp *warp, const Way *ways, size_t count)
{
    const FlowFacts *flow = warp->running.frame->routine->flow, *branch = &flow[warp->running.next];
    if (count > 1 && branch->join != NO_JOIN)
        warp_open_join(warp, branch->join);
    Path path = warp->running;
    warp->running.lanes = 0;
    /* The last to be pushed runs first. */
    for (int pushes_exits = 0; pushes_exits < 2; pushes_exits++) {
        for (size_t i = count; i--;) {
            path.lanes = ways[i].lanes;
            path.next = ways[i].target;
            if (!leaves_loop(branch, &flow[path.next]) && flow[path.next].only_exits == pushes_exits)
                warp_push_path(warp, path);
        }
    }
    Join *join = path.join;
    for (size_t i = 0; i < count; i++) {
        if (leaves_loop(branch, &flow[ways[i].target])) {
            path.lanes = ways[i].lanes;
            path.next = ways[i].target;
            path.join = warp_leave_joins(warp, join, path.lanes, path.frame);
            wait_after_loop(warp, path, branch->cycle);
        }
    }
}

void warp_narrow(Warp *warp, Lanes lanes)
{
    Path *path = &warp->running;
    if (lanes == path->lanes)
        return;
    warp_open_join(warp, path->next + 1);
    path->join->arrived |= path->lanes & ~lanes;
    path->lanes = lanes;
}
