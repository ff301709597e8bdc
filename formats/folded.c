/* Folded stacks: a line for each, with its frames from the thread down, and then its weight. */
#include "formats/builtin.h"
#include "formats/common/frames.h"
#include "formats/common/output.h"
#include "formats/common/tree.h"
#include "lib/support/vector.h"

#include <glib.h>

typedef struct {
    weight weight;
    frame_table frames;
    VECTOR(char) stack;  /* the current one as text, with a semicolon after each frame */
    VECTOR(size_t) ends; /* of its frames, by depth */
    text out;
} folded;

/* Readers take a last word that is a number for a second weight, and trim names. Every real name
 * ends in a bracket, and can keep its blanks. */
static char *
escape_frame(const char *name)
{
    bool bracketed = g_str_has_suffix(name, ")") || g_str_has_suffix(name, "]");
    return escape_characters(name, bracketed ? ";" : "; ", " ");
}

static bool
enter_path(void *state, const mprof_path *path)
{
    folded *f = state;
    const frame *last = frame_of_path(&f->frames, path);
    size_t start = path->depth ? f->ends.items[path->depth - 1] : 0;
    size_t end = start + last->name_length + 1;
    f->ends.count = path->depth;
    if (!vector_reserve(f->frames.memory, &f->stack, end) ||
        !vector_push(f->frames.memory, &f->ends, end))
        return false;
    memcpy(f->stack.items + start, last->name, last->name_length);
    f->stack.items[end - 1] = ';';
    f->stack.count = end;
    return true;
}

static void
write_line(void *state, const tree_walk *at)
{
    folded *f = state;
    text_bytes(&f->out, f->stack.items, f->stack.count - 1);
    text_char(&f->out, ' ');
    text_decimal(&f->out, at->costs->self[at->id]);
    text_char(&f->out, '\n');
}

static mprof_status
configure(mprof_job *job)
{
    folded *f = job->state;
    return weight_configure(job, &f->weight);
}

static mprof_status
finish(mprof_job *job)
{
    folded *f = job->state;
    mprof_status status = weight_resolve(job, &f->weight);
    if (status != MPROF_OK)
        return status;
    /* The format has no place to say what its numbers are. */
    if (!f->weight.asked_for && f->weight.metric != MPROF_METRIC_RUNNING_TIME)
        mprof_job_warn(job, "the log has no calls, so the folded stacks are weighted by %s",
                       mprof_metric_name(f->weight.metric));
    if (!frame_table_init(&f->frames, job->log, escape_frame))
        return fail_without_memory(job);
    output_init(&f->out, job);
    status = write_stacks(job, f->weight.costs, (stack_writer){enter_path, write_line});
    if (status == MPROF_OK)
        text_flush(&f->out);
    return status;
}

static void
release(mprof_job *job)
{
    folded *f = job->state;
    frame_table_clear(&f->frames);
    vector_clear(job_budget(job), &f->stack);
    vector_clear(job_budget(job), &f->ends);
}

const mprof_emitter folded_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "folded",
    .summary = "One line for each stack, for flamegraph.pl and inferno",
    .extensions = (const char *const[]){".folded", NULL},
    .options = (const mprof_option[]){METRIC_OPTION, {0}},
    .needs = MPROF_NEED_PROFILE,
    .state_size = sizeof(folded),
    .lacks = weight_lacks,
    .configure = configure,
    .finish = finish,
    .release = release,
};
