/* Each thread's inclusive call tree as tab-separated text, in OffView's layout or PerfView's. */
#include "formats/builtin.h"
#include "formats/common/frames.h"
#include "formats/common/output.h"
#include "formats/common/tree.h"
#include "lib/support/presets.h"
#include "lib/support/vector.h"

#include <glib.h>
#include <inttypes.h>

enum {
    NODE_BYTES = 48, /* a path, with its own and its total calls and time */
    PERFVIEW_DIVISOR = 1000000
};

typedef struct {
    const char *name;
    uint64_t ns;
} time_unit;

/* No 64-bit time has 2^31 of the last. */
static const time_unit time_units[] = {
    {"ns", 1}, {"us", 1000}, {"ms", 1000000}, {"s", 1000000000}, {"min", 60000000000}};

typedef struct {
    mprof_job *job;
    const time_unit *unit;
    bool sampled; /* then both costs are the samples */
    const mprof_costs *calls, *time;
    uint64_t rows_written, node_count, call_count, thread_time;
    frame_table frames;
    VECTOR(uint64_t) remainders; /* offtree's, for the threads and then for each frame */
    text out;
} call_tree;

typedef struct {
    uint32_t path, depth;
    const frame *frame; /* NULL for a thread */
    uint32_t thread_number;
    uint64_t calls;
    const char *warning;
} tree_row;

static const char *
lacks(const mprof_summary *summary)
{
    return summary->calls || summary->samples ? NULL : "calls";
}

/* A spreadsheet takes these for quoting, or for the start of a formula. */
static char *
format_cell(const char *name)
{
    return escape_characters(name, "\"", "=+-@ ");
}

static mprof_status
open_tree(mprof_job *job, call_tree *tree)
{
    tree->job = job;
    tree->sampled = !mprof_log_summary(job->log)->calls;
    mprof_metric time = time_metric(job);
    tree->time = mprof_profile_costs(job->profile, time);
    tree->calls =
        tree->sampled ? tree->time : mprof_profile_costs(job->profile, MPROF_METRIC_CALLS);
    if (!tree->time && !tree->calls)
        return fail_without_metric(job, time);
    if (tree->sampled)
        mprof_job_warn(job,
                       "the log has no calls, so the call tree counts samples, not calls or "
                       "time; for those, record with %s",
                       how_to_record("calls").text);
    output_init(&tree->out, job);
    return frame_table_init(&tree->frames, job->log, format_cell) ? MPROF_OK
                                                                  : fail_without_memory(job);
}

static void
describe_call(call_tree *tree, uint32_t method, tree_row *row)
{
    row->frame = frame_of_method(&tree->frames, method);
    if (tree->sampled) {
        bool marker = mprof_log_method(tree->job->log, method)->flags & MPROF_METHOD_MARKER;
        row->calls = marker ? 0 : tree->calls->total[row->path];
        row->warning = "counts samples, not calls or time";
    } else {
        row->calls = self_cost(tree->calls, row->path);
        if (tree->job->profile->path_flags[row->path] & MPROF_PATH_STILL_OPEN)
            row->warning = "still open at the end of the thread";
    }
    tree->node_count++;
    tree->call_count += row->calls;
}

static bool
has_cost(const call_tree *tree, uint32_t path)
{
    return total_cost(tree->time, path) || total_cost(tree->calls, path);
}

/* The profiler's own threads are in the profile if they allocate. */
static bool
is_thread_row(const call_tree *tree, const tree_walk *at)
{
    return !at->path->depth && at->path->thread &&
           (has_cost(tree, at->id) ||
            !mprof_log_thread(tree->job->log, at->path->thread)->of_profiler);
}

static void
write_rows(call_tree *tree, void (*write_row)(call_tree *, const tree_row *))
{
    for (tree_walk walk = {.profile = tree->job->profile}; tree_next(&walk);) {
        tree_row row = {.path = walk.id, .depth = walk.path->depth, .warning = " "};
        if (is_thread_row(tree, &walk)) {
            row.thread_number = mprof_log_thread(tree->job->log, walk.path->thread)->number;
            tree->thread_time = total_cost(tree->time, walk.id);
        } else if (row.depth && has_cost(tree, walk.id)) {
            describe_call(tree, walk.path->method, &row);
        } else {
            continue;
        }
        write_row(tree, &row);
    }
}

static void
write_number(text *out, uint64_t number)
{
    text_decimal(out, number);
    text_char(out, '\t');
}

/* The depth, function and module, which both layouts have side by side. */
static void
write_place(text *out, const tree_row *row)
{
    write_number(out, row->depth);
    if (row->frame)
        text_frame(out, row->frame);
    else
        text_printf(out, "[Thread %u]", row->thread_number);
    text_char(out, '\t');
    text_string(out, row->frame && row->frame->module ? row->frame->module : "0");
    text_char(out, '\t');
}

static void
release(mprof_job *job)
{
    call_tree *tree = job->state;
    frame_table_clear(&tree->frames);
    vector_clear(job_budget(job), &tree->remainders);
}

static mprof_status
configure_offview(mprof_job *job)
{
    call_tree *tree = job->state;
    const char *typed = mprof_job_option(job, "time-unit");
    for (size_t i = 0; i < G_N_ELEMENTS(time_units); i++)
        if (g_ascii_strcasecmp(typed ? typed : "us", time_units[i].name) == 0)
            tree->unit = &time_units[i];
    if (tree->unit)
        return MPROF_OK;
    return mprof_fail(job->error, MPROF_ERROR_OPTION,
                      "--time-unit takes ns, us, ms, s or min: not \"%s\"", typed);
}

/* OffView is said to choke on a time with bit 31 set. */
static void
fit_time_unit(call_tree *tree, uint64_t longest)
{
    const time_unit *asked_for = tree->unit;
    while (longest / tree->unit->ns > INT32_MAX)
        tree->unit++;
    if (tree->unit != asked_for)
        mprof_job_warn(tree->job, "OffView's times are in %s, because in %s one would reach 2^31",
                       tree->unit->name, asked_for->name);
}

typedef struct {
    int64_t time;
    int change; /* 1 as a thread starts, -1 as it ends */
} life_event;

static int
compare_life_events(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const life_event *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : b->change - a->change;
}

typedef struct {
    uint64_t count, most_at_once, longest_time;
} thread_totals;

static bool
total_threads(const call_tree *tree, thread_totals *totals)
{
    VECTOR(life_event) events = {0};
    bool fits = true;
    for (tree_walk walk = {.profile = tree->job->profile}; fits && tree_next(&walk);) {
        if (!is_thread_row(tree, &walk))
            continue;
        const mprof_thread *thread = mprof_log_thread(tree->job->log, walk.path->thread);
        totals->count++;
        totals->longest_time = MAX(totals->longest_time, total_cost(tree->time, walk.id));
        fits = vector_push(job_budget(tree->job), &events, (life_event){thread->first_time, 1}) &&
               vector_push(job_budget(tree->job), &events, (life_event){thread->last_time, -1});
    }
    vector_sort(&events, compare_life_events, NULL);
    int64_t alive = 0, most = 0;
    for (size_t i = 0; i < events.count; i++) {
        alive += events.items[i].change;
        most = MAX(most, alive);
    }
    totals->most_at_once = (uint64_t)most;
    vector_clear(job_budget(tree->job), &events);
    return fits;
}

/* Rounding down keeps a row's time at least the sum of its children's. */
static void
write_offview_row(call_tree *tree, const tree_row *row)
{
    text *out = &tree->out;
    write_number(out, row->calls);
    write_place(out, row);
    write_number(out, total_cost(tree->time, row->path) / tree->unit->ns);
    text_string(out, " \t");
    text_string(out, row->warning);
    text_char(out, '\n');
}

static void
write_statistics(call_tree *tree, const thread_totals *threads)
{
    uint64_t kib = ((threads->count + tree->node_count) * NODE_BYTES + 1023) / 1024;
    text_printf(&tree->out,
                "\nSTATISTICS:\n"
                "Total Threads = %" PRIu64 "\n"
                "Maximum Concurrent Threads = %" PRIu64 "\n"
                "Total Function Nodes = %" PRIu64 "\n"
                "Total Function Calls = %" PRIu64 "\n"
                "Memory Buffer Used = %" PRIu64 "K\n"
                "Memory Buffer Allocated = %" PRIu64 "K\n"
                "Memory Buffer Reserved = %" PRIu64 "K\n",
                threads->count, threads->most_at_once, tree->node_count, tree->call_count, kib, kib,
                kib);
}

static mprof_status
finish_offview(mprof_job *job)
{
    call_tree *tree = job->state;
    thread_totals threads = {0};
    mprof_status status = open_tree(job, tree);
    if (status != MPROF_OK)
        return status;
    if (!total_threads(tree, &threads))
        return fail_without_memory(job);
    if (tree->sampled)
        tree->unit = &time_units[0];
    else
        fit_time_unit(tree, threads.longest_time);
    text_string(&tree->out, "Calls\tLevel\tFunction\tModule\tTime\tType\tWarnings\n");
    write_rows(tree, write_offview_row);
    write_statistics(tree, &threads);
    text_flush(&tree->out);
    return MPROF_OK;
}

static void
write_percent(text *out, uint64_t part, uint64_t whole)
{
    text_fixed(out, whole ? (uint64_t)((double)MIN(part, whole) / (double)whole * 10000 + 0.5) : 0,
               2);
    text_char(out, '\t');
}

/* PerfView drops what a row's own time has over a whole million, so that part is carried to the
 * method's next row. A sample counts as a million. */
static uint64_t
round_own_time(call_tree *tree, const tree_row *row)
{
    uint64_t *remainder = &tree->remainders.items[row->frame ? row->frame->number + 1 : 0];
    uint64_t time = self_cost(tree->time, row->path) * (tree->sampled ? PERFVIEW_DIVISOR : 1);
    time += *remainder;
    *remainder = time % PERFVIEW_DIVISOR;
    return time - *remainder;
}

static void
try_offtree_row(call_tree *tree, const tree_row *row)
{
    round_own_time(tree, row);
}

/* Each method starts with what those before it will leave over, or else the many that take under
 * a millisecond would be missing from the sum. */
static void
seed_remainders(call_tree *tree)
{
    write_rows(tree, try_offtree_row);
    uint64_t left_over = PERFVIEW_DIVISOR / 2;
    for (size_t i = 0; i < tree->remainders.count; i++) {
        uint64_t own = tree->remainders.items[i];
        tree->remainders.items[i] = left_over;
        left_over = (left_over + own) % PERFVIEW_DIVISOR;
    }
}

static void
write_offtree_row(call_tree *tree, const tree_row *row)
{
    text *out = &tree->out;
    uint64_t total = total_cost(tree->time, row->path), self = self_cost(tree->time, row->path);
    uint64_t scale = tree->sampled ? PERFVIEW_DIVISOR : 1;
    write_number(out, ++tree->rows_written);
    write_number(out, row->calls);
    write_percent(out, total, tree->thread_time);
    write_percent(out, self, tree->thread_time);
    write_place(out, row);
    write_number(out, total * scale);
    write_number(out, round_own_time(tree, row));
    text_string(out, row->warning);
    text_char(out, '\n');
}

static mprof_status
finish_offtree(mprof_job *job)
{
    call_tree *tree = job->state;
    mprof_status status = open_tree(job, tree);
    if (status != MPROF_OK)
        return status;
    if (!vector_extend(job_budget(job), &tree->remainders,
                       (size_t)mprof_log_summary(job->log)->methods + 2))
        return fail_without_memory(job);
    seed_remainders(tree);
    text_string(&tree->out, "Order\tCalls\t% Incl Time\t% Excl Time\tDepth\tFunction\tModule\t"
                            "Incl Time\tExcl Time\tWarnings\n");
    write_rows(tree, write_offtree_row);
    text_flush(&tree->out);
    return MPROF_OK;
}

const mprof_emitter offview_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "offview",
    .summary = "Each thread's call tree, for OffView or a spreadsheet",
    .extensions = (const char *const[]){".offview", NULL},
    .options = (const mprof_option[]){{"time-unit", "UNIT",
                                       "Write times in ns, us (the default), ms, s or min"},
                                      METRIC_OPTION,
                                      {0}},
    .needs = MPROF_NEED_PROFILE,
    .state_size = sizeof(call_tree),
    .lacks = lacks,
    .configure = configure_offview,
    .finish = finish_offview,
    .release = release,
};

const mprof_emitter offtree_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "offtree",
    .summary = "Each thread's call tree, for PerfView",
    .extensions = (const char *const[]){".offtree", NULL},
    .options = (const mprof_option[]){METRIC_OPTION, {0}},
    .needs = MPROF_NEED_PROFILE,
    .state_size = sizeof(call_tree),
    .lacks = lacks,
    .finish = finish_offtree,
    .release = release,
};
