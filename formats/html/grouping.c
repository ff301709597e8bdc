#include "formats/html/grouping.h"

#include "lib/support/intmap.h"

static bool
start_grouping(grouping *g, path_run run, budget *memory)
{
    g->run = run;
    g->members = budget_alloc(memory, run.count, sizeof *g->members);
    return g->members && vector_extend(memory, &g->groups, 1);
}

/* Finds or adds a group. 0 if there is no memory. */
static uint32_t
group_for(grouping *g, intmap *known, path_group wanted, budget *memory)
{
    uint64_t key = intmap_pair(wanted.parent, wanted.method);
    uint32_t group = intmap_get(known, key);
    if (group)
        return group;
    group = (uint32_t)g->groups.count;
    bool added = vector_push(memory, &g->groups, wanted) && intmap_put(memory, known, key, group);
    return added ? group : 0;
}

bool
group_by_stack(grouping *g, const mprof_log *log, path_run run, budget *memory)
{
    intmap known = {0};
    bool ok = start_grouping(g, run, memory);
    uint32_t group = 0;
    for (size_t i = 0; i < run.count && ok; i++) {
        const mprof_path *path = mprof_log_path(log, run.paths[i]);
        /* In pre-order, a path's parent is the previous path or one of its callers. */
        while (group && g->groups.items[group].depth >= path->depth)
            group = g->groups.items[group].parent;
        if (path->depth) {
            group = group_for(g, &known, (path_group){group, path->method, path->depth}, memory);
            ok = group != 0;
        }
        g->members[i].group = group;
    }
    intmap_clear(memory, &known);
    return ok;
}

/* The depth at which a method is outermost is stale once another frame has taken that place. */
typedef struct {
    VECTOR(uint32_t) method_at_depth;
    VECTOR(uint32_t) outermost_depth; /* by group */
} open_frames;

static bool
enter_frame(open_frames *open, membership *member, uint32_t depth, budget *memory)
{
    if (!vector_extend(memory, &open->method_at_depth, (size_t)depth + 1) ||
        !vector_extend(memory, &open->outermost_depth, (size_t)member->group + 1))
        return false;
    uint32_t *outermost = &open->outermost_depth.items[member->group];
    member->nested = *outermost < depth && open->method_at_depth.items[*outermost] == member->group;
    if (!member->nested)
        *outermost = depth;
    open->method_at_depth.items[depth] = member->group;
    return true;
}

bool
group_by_method(grouping *g, const grouping *stacks, budget *memory)
{
    intmap known = {0};
    open_frames open = {0};
    bool ok = start_grouping(g, stacks->run, memory);
    for (size_t i = 0; i < g->run.count && ok; i++) {
        const path_group *stack = &stacks->groups.items[stacks->members[i].group];
        if (!stack->depth)
            continue;
        membership *member = &g->members[i];
        member->group = group_for(g, &known, (path_group){.method = stack->method}, memory);
        ok = member->group && enter_frame(&open, member, stack->depth, memory);
    }
    vector_clear(memory, &open.method_at_depth);
    vector_clear(memory, &open.outermost_depth);
    intmap_clear(memory, &known);
    return ok;
}

void
grouping_clear(grouping *g, budget *memory)
{
    budget_free(memory, g->members);
    vector_clear(memory, &g->groups);
}
