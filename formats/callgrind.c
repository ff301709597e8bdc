/* The call graph in Callgrind's format. Each thread is a function that calls its outermost frames.
 */
#include "formats/builtin.h"
#include "formats/common/frames.h"
#include "formats/common/output.h"
#include "formats/common/tree.h"
#include "lib/support/intmap.h"
#include "lib/view/call_tree.h"

#include <glib.h>

enum { MOST_EVENTS = 3 };
#define NO_FILE "???"

typedef struct {
    mprof_metric metric;
    const char *name, *title;
} event_type;

static const event_type byte_event = {MPROF_METRIC_ALLOC_BYTES, "Bytes", "Allocated bytes"},
                        object_event = {MPROF_METRIC_ALLOC_OBJECTS, "Objects", "Allocated objects"};

/* Edges are numbered from 1. */
typedef struct {
    uint64_t calls, costs[MOST_EVENTS];
    uint32_t callee, next; /* of the same caller */
} edge;

typedef struct {
    uint64_t costs[MOST_EVENTS];
    const char *file; /* spelled */
    uint32_t line;    /* its first, or 0 */
    uint32_t last_edge;
    bool named; /* in the output, so that its number will do from here on */
} function;

typedef struct {
    event_type time_event;
    size_t event_count;
    const event_type *events[MOST_EVENTS];
    const mprof_costs *costs[MOST_EVENTS], *calls;
    frame_table frames;
    VECTOR(function) functions; /* by frame number */
    VECTOR(edge) edges;
    intmap edge_numbers; /* by caller and callee */
    call_tree tree;
    const char *file; /* of the function being written */
    text out;
} call_graph;

static const char *
lacks(const mprof_summary *summary)
{
    return summary->calls || summary->samples || summary->allocations ? NULL : "calls,alloc";
}

/* A first bracket is harmless after a function's "(1) ", but a module has no number before it. */
static char *
format_name(const char *name)
{
    return escape_characters(name, "", name[0] == '(' && g_ascii_isdigit(name[1]) ? "(" : " ");
}

static void
add_event(call_graph *g, const mprof_profile *profile, const event_type *event)
{
    g->events[g->event_count] = event;
    g->costs[g->event_count] = mprof_profile_costs(profile, event->metric);
    if (g->costs[g->event_count])
        g->event_count++;
}

static edge *
find_edge(call_graph *g, uint32_t caller, uint32_t callee)
{
    uint64_t key = intmap_pair(caller, callee);
    uint32_t number = intmap_get(&g->edge_numbers, key);
    if (!number) {
        uint32_t *last = &g->functions.items[caller].last_edge;
        number = (uint32_t)g->edges.count + 1;
        if (!vector_push(g->frames.memory, &g->edges, (edge){.callee = callee, .next = *last}) ||
            !intmap_put(g->frames.memory, &g->edge_numbers, key, number))
            return NULL;
        *last = number;
    }
    return &g->edges.items[number - 1];
}

/* Readers take a function's inclusive cost to be the sum of the calls to it. So a call within a
 * call of the same function is counted, but costs nothing: the outer one has it all. */
static bool
add_path(call_graph *g, uint32_t id, const mprof_path *path)
{
    uint32_t number = frame_of_path(&g->frames, path)->number;
    if (!vector_extend(g->frames.memory, &g->functions, g->frames.count))
        return false;
    function *callee = &g->functions.items[number];
    for (size_t i = 0; i < g->event_count; i++)
        callee->costs[i] += g->costs[i]->self[id];
    if (path->depth) {
        const frame *caller =
            frame_of_path(&g->frames, mprof_log_path(g->frames.log, path->parent));
        edge *call = find_edge(g, caller->number, number);
        if (!call)
            return false;
        call->calls += self_cost(g->calls, id);
        bool reentered = g->tree.nodes.items[g->tree.node_of_path[id]].reentered;
        for (size_t i = 0; i < g->event_count && !reentered; i++)
            call->costs[i] += g->costs[i]->total[id];
    }
    return true;
}

static bool
build_graph(call_graph *g, const mprof_profile *profile)
{
    if (!call_tree_build(&g->tree, profile, g->frames.memory, CALL_TREE_EVERY_FRAME))
        return false;
    for (tree_walk walk = {.profile = profile}; tree_next(&walk);) {
        uint64_t any_cost = total_cost(g->calls, walk.id);
        for (size_t i = 0; i < g->event_count && !any_cost; i++)
            any_cost = g->costs[i]->total[walk.id];
        if (any_cost && !add_path(g, walk.id, walk.path))
            return false;
    }
    return true;
}

static bool
locate_functions(call_graph *g)
{
    for (uint32_t number = 0; number < g->frames.count; number++) {
        const mprof_definition *source = frame_source(&g->frames, &g->frames.frames[number]);
        function *f = &g->functions.items[number];
        f->file =
            source ? string_pool_take(g->frames.memory, &g->frames.names, format_name(source->file))
                   : NO_FILE;
        f->line = source ? source->line : 0;
    }
    return !g->frames.memory->exceeded;
}

static void
write_header(call_graph *g)
{
    text *out = &g->out;
    text_string(out, "# callgrind format\nversion: 1\ncreator: libmprof\n");
    if (!g->calls)
        text_string(out, "desc: Calls: not recorded; every count is shown as 1\n");
    text_string(out, "positions: line\n");
    for (size_t i = 0; i < g->event_count; i++)
        text_printf(out, "event: %s : %s\n", g->events[i]->name, g->events[i]->title);
    text_string(out, "events:");
    for (size_t i = 0; i < g->event_count; i++)
        text_printf(out, " %s", g->events[i]->name);
    text_string(out, "\nsummary:");
    for (size_t i = 0; i < g->event_count; i++)
        text_printf(out, " %" G_GUINT64_FORMAT, g->costs[i]->sum);
    text_printf(out, "\n\nfl=%s\n", g->file = NO_FILE);
}

/* The prefix is "c" for a callee. */
static void
write_name(call_graph *g, const char *prefix, uint32_t number)
{
    text *out = &g->out;
    const frame *f = &g->frames.frames[number];
    text_string(out, prefix);
    text_string(out, "ob=");
    text_string(out, f->module ? f->module : "???");
    text_char(out, '\n');
    const char *file = g->functions.items[number].file;
    if (strcmp(file, g->file) != 0)
        text_printf(out, "%s=%s\n", *prefix ? "cfi" : "fl", file);
    if (!*prefix)
        g->file = file;
    text_string(out, prefix);
    text_string(out, "fn=(");
    text_decimal(out, number + 1);
    text_char(out, ')');
    if (!g->functions.items[number].named) {
        text_char(out, ' ');
        text_frame(out, f);
    }
    g->functions.items[number].named = true;
    text_char(out, '\n');
}

/* The log has no positions inside a method, so all is on its first line. */
static void
write_costs(call_graph *g, uint32_t line, const uint64_t *costs)
{
    text_decimal(&g->out, line);
    for (size_t i = 0; i < g->event_count; i++) {
        text_char(&g->out, ' ');
        text_decimal(&g->out, costs[i]);
    }
    text_char(&g->out, '\n');
}

static void
write_function(call_graph *g, uint32_t number)
{
    const function *caller = &g->functions.items[number];
    text_char(&g->out, '\n');
    write_name(g, "", number);
    write_costs(g, caller->line, caller->costs);
    for (uint32_t next = caller->last_edge; next;) {
        const edge *call = &g->edges.items[next - 1];
        write_name(g, "c", call->callee);
        /* After a count of 0, callgrind_annotate would take the cost for the caller's own. */
        text_string(&g->out, "calls=");
        text_decimal(&g->out, MAX(call->calls, 1));
        text_char(&g->out, ' ');
        text_decimal(&g->out, g->functions.items[call->callee].line);
        text_char(&g->out, '\n');
        write_costs(g, caller->line, call->costs);
        next = call->next;
    }
}

static mprof_status
finish(mprof_job *job)
{
    call_graph *g = job->state;
    g->calls = mprof_profile_costs(job->profile, MPROF_METRIC_CALLS);
    const metric_info *time = describe_metric(time_metric(job));
    g->time_event = (event_type){time->metric, time->unit == MPROF_COLUMN_TIME ? "Time" : "Samples",
                                 time->title};
    add_event(g, job->profile, &g->time_event);
    add_event(g, job->profile, &byte_event);
    add_event(g, job->profile, &object_event);
    if (!g->event_count)
        return fail_without_metric(job, best_metric(mprof_log_summary(job->log)));
    if (!frame_table_init(&g->frames, job->log, format_name) || !build_graph(g, job->profile) ||
        !locate_functions(g))
        return fail_without_memory(job);
    output_init(&g->out, job);
    write_header(g);
    for (uint32_t number = 0; number < g->frames.count; number++)
        write_function(g, number);
    text_flush(&g->out);
    return MPROF_OK;
}

static void
release(mprof_job *job)
{
    call_graph *g = job->state;
    frame_table_clear(&g->frames);
    vector_clear(job_budget(job), &g->functions);
    vector_clear(job_budget(job), &g->edges);
    intmap_clear(job_budget(job), &g->edge_numbers);
    call_tree_clear(&g->tree);
}

const mprof_emitter callgrind_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "callgrind",
    .summary = "The call graph with time and allocations, for KCachegrind and callgrind_annotate",
    .extensions = (const char *const[]){".callgrind", NULL},
    .options = (const mprof_option[]){METRIC_OPTION, {0}},
    .needs = MPROF_NEED_PROFILE,
    .state_size = sizeof(call_graph),
    .lacks = lacks,
    .finish = finish,
    .release = release,
};
