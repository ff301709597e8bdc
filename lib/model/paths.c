#include "lib/model/paths.h"

#include "lib/input/limits.h"

static uint32_t
add(paths *p, mprof_path node)
{
    if (p->nodes.count > LIMIT_CALL_PATHS)
        return fail_past_limit(p->failure, "call paths", LIMIT_CALL_PATHS);
    if (!vector_push(p->budget, &p->nodes, node))
        return 0;
    return (uint32_t)p->nodes.count - 1;
}

void
paths_init(paths *p, budget *b, mprof_error *failure)
{
    *p = (paths){.budget = b, .failure = failure};
    add(p, (mprof_path){0});
}

void
paths_clear(paths *p)
{
    vector_clear(p->budget, &p->nodes);
    trie_clear(p->budget, &p->children);
}

uint32_t
paths_add_root(paths *p, uint32_t thread)
{
    return add(p, (mprof_path){.thread = thread});
}

uint32_t
paths_child(paths *p, uint32_t parent, uint32_t method)
{
    uint32_t child = trie_child(&p->children, parent, method);
    if (!child) {
        const mprof_path *above = &p->nodes.items[parent];
        child = add(p, (mprof_path){parent, method, above->depth + 1, above->thread});
        trie_add(p->budget, &p->children, parent, method, child);
    }
    return child;
}
