/* The CLRProfiler format: its declaration, and what must be said about a conversion. */
#include "formats/builtin.h"
#include "formats/clrprof/writer.h"
#include "formats/common/heapshot_choice.h"
#include "formats/common/output.h"
#include "lib/support/presets.h"

#include <glib.h>

enum { MOST_STACKS = (1 << 22) - 1, MOST_EXACT_TICKS = (1 << 20) - 1 };

#define CHEAP_ADDRESSES ((uint64_t)1 << 40)

static const char *
lacks(const mprof_summary *summary)
{
    return summary->calls || summary->allocations || summary->heapshot_count ? NULL
                                                                             : "alloc,heapshot";
}

static const char *
shots_wanted(const mprof_job *job)
{
    const clrprof_writer *w = job->state;
    const char *given = mprof_job_option(job, "heapshot");
    if (given)
        return given;
    return w->kind == FILE_GC_HEAP ? "last" : "all";
}

/* PerfView's heap graph does not start afresh at a second dump. */
static void
keep_last_chosen_shot(clrprof_writer *w, size_t last)
{
    while (last && !w->chosen_shots[last])
        last--;
    if (memchr(w->chosen_shots, true, last))
        mprof_job_warn(w->job, "a .gcheap file holds one heap shot, so it gets only shot %zu",
                       last);
    memset(w->chosen_shots, false, last);
}

static mprof_status
configure(mprof_job *job)
{
    clrprof_writer *w = job->state;
    if (g_strcmp0(job->extension, ".allocStacks") == 0)
        w->kind = FILE_ALLOC_STACKS;
    else if (g_strcmp0(job->extension, ".gcheap") == 0)
        w->kind = FILE_GC_HEAP;
    return heapshot_choice_check(job, shots_wanted(job));
}

static mprof_status
check_memory(const clrprof_writer *w)
{
    return w->defined.memory->exceeded ? fail_without_memory(w->job) : MPROF_OK;
}

static mprof_status
check_something_is_left(mprof_job *job, const clrprof_writer *w)
{
    const mprof_summary *summary = mprof_log_summary(job->log);
    if (w->kind == FILE_ALLOC_STACKS && !summary->allocations)
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "the log holds no allocations for an .allocStacks file; record with %s",
                          how_to_record("alloc").text);
    if (w->kind == FILE_GC_HEAP && !summary->heapshot_count)
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "the log holds no heap shot for a .gcheap file; record with %s",
                          how_to_record("heapshot").text);
    if (w->kind == FILE_GC_HEAP && !memchr(w->chosen_shots, true, summary->heapshot_count + 1))
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "the time window holds no heap shot for a .gcheap file");
    if (!w->writes_calls && !summary->allocations && !summary->heapshot_count)
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "the log holds only calls, which no-calls leaves out; record with %s",
                          how_to_record("alloc,heapshot").text);
    return MPROF_OK;
}

static mprof_status
begin(mprof_job *job)
{
    clrprof_writer *w = job->state;
    const mprof_summary *summary = mprof_log_summary(job->log);
    w->job = job;
    w->writes_calls = w->kind == FILE_LOG && !mprof_job_option(job, "no-calls");
    w->log_has_allocations = summary->allocations != 0;
    w->live_is_upper_bound = summary->allocations && !summary->kinds[MPROF_EVENT_GC].events;
    mprof_status status = heapshot_choice_resolve(job, shots_wanted(job), &w->chosen_shots);
    if (status == MPROF_OK)
        status = check_something_is_left(job, w);
    if (status != MPROF_OK)
        return status;
    if (w->kind == FILE_GC_HEAP)
        keep_last_chosen_shot(w, summary->heapshot_count);
    output_init(&w->out, job);
    definitions_init(&w->defined, job->log, &w->out);
    if (!address_map_init(&w->addresses, w->defined.memory, mprof_heap_get_layout(job->heap)) ||
        !vector_extend(w->defined.memory, &w->threads, (size_t)summary->threads + 1))
        w->defined.memory->exceeded = true;
    write_tick(w, 0);
    return check_memory(w);
}

static mprof_status
events(mprof_job *job, const mprof_batch *batch)
{
    write_events(job->state, batch);
    return check_memory(job->state);
}

static mprof_status
take_pause(mprof_job *job, const mprof_pause *pause)
{
    clrprof_writer *w = job->state;
    /* PerfView's allocation stacks would lose each object that a collection leaves dead. */
    if (w->kind == FILE_ALLOC_STACKS)
        return MPROF_OK;
    if (pause->in_window)
        write_collections(w, pause);
    if (pause->shot)
        write_dump(w, pause);
    return check_memory(w);
}

/* Why the live figures are not exact, or NULL. */
static const char *
doubt_about_deaths(const clrprof_writer *w, const mprof_summary *s)
{
    if (s->heapshot_count && !s->heapshots[0].objects)
        return "the heap shots are empty, as the Boehm collector's are, so live figures are upper "
               "bounds; with SGen, heapshot makes them exact";
    if (!w->live_is_upper_bound || (!s->allocations && !s->heapshot_count))
        return NULL;
    if (s->heapshot_count)
        return "the log does not say which old objects died after the last heapshot, so from there "
               "on survivors and the final heap are upper bounds";
    return "the log does not say which old objects died, so survivors, ages and the final heap are "
           "upper bounds; recording with heapshot makes them exact";
}

static void
warn_about_the_unknown(clrprof_writer *w, const mprof_summary *s)
{
    bool has_objects_in_shots = s->heapshot_count && s->heapshots[0].objects;
    bool collects = has_objects_in_shots || (s->major_collections && !s->heapshot_count);
    const char *doubt = doubt_about_deaths(w, s);
    if (doubt)
        mprof_job_warn(w->job, "%s", doubt);
    if (s->allocations && collects && !s->moves)
        mprof_job_warn(w->job,
                       "the log has no moves, so an object that the collector moved loses "
                       "its allocation and is missing from the reports; record with gcmove");
    if (s->allocations && s->moves && !s->kinds[MPROF_EVENT_HEAP_ROOTS].events)
        mprof_job_warn(w->job, "the log has no roots, so a young object that stays pinned to the "
                               "end is shown dying; record with gcroot");
    if (w->dump_lacks_roots)
        mprof_job_warn(w->job, "a heap shot has no roots, so its Heap Graph is empty; record with "
                               "heapshot from the start");
    if (!s->allocations && has_objects_in_shots)
        mprof_job_warn(w->job, "the log has no allocations, so objects have no stacks and count as "
                               "allocated when a heap shot first lists them; record with alloc");
}

static void
warn_about_the_viewer(clrprof_writer *w, const mprof_summary *summary)
{
    if (w->clamped_size)
        mprof_job_warn(w->job, "an object of 2 GiB or more was clamped to the largest size that "
                               "CLRProfiler can hold");
    if (w->kind != FILE_LOG)
        return;
    if (summary->allocated_bytes > INT32_MAX)
        mprof_job_warn(w->job, "CLRProfiler's text reports wrap around at 2 GiB, which the "
                               "allocations pass; use its Summary and graphs, or --from and --to");
    if (w->defined.stack_depths.count > MOST_STACKS)
        mprof_job_warn(w->job, "there are more than the 4,194,303 stacks that CLRProfiler tells "
                               "apart; --no-calls, --max-depth or --exclude make fewer");
    if (w->ticks > MOST_EXACT_TICKS)
        mprof_job_warn(w->job, "CLRProfiler's time gets coarser after 1,048,575 ticks, which this "
                               "log passes; --from and --to choose a part of it");
    if (w->addresses.end > CHEAP_ADDRESSES)
        mprof_job_warn(w->job, "the heap spans more than 1 TiB, which CLRProfiler is slow to load; "
                               "pprof and heapsnapshot have no such limit");
    if (w->left_out_of_call_tree)
        mprof_job_warn(w->job, "some allocations have stacks that would break CLRProfiler's Call "
                               "Tree, so that view lacks them; --no-calls with "
                               "--max-depth 200 keeps them");
}

static mprof_status
finish(mprof_job *job)
{
    clrprof_writer *w = job->state;
    write_tick(w, 0); /* the survivor report leaves out the last tick */
    text_flush(&w->out);
    if (w->kind != FILE_ALLOC_STACKS)
        warn_about_the_unknown(w, mprof_log_summary(job->log));
    warn_about_the_viewer(w, mprof_log_summary(job->log));
    return check_memory(w);
}

static void
release(mprof_job *job)
{
    clrprof_writer *w = job->state;
    vector_clear(w->defined.memory, &w->threads);
    vector_clear(w->defined.memory, &w->shot_addresses);
    vector_clear(w->defined.memory, &w->moves);
    vector_clear(w->defined.memory, &w->spare_moves);
    intmap_clear(w->defined.memory, &w->granules);
    definitions_clear(&w->defined);
    address_map_clear(&w->addresses, w->defined.memory);
    g_free(w->chosen_shots);
}

const mprof_emitter clrprof_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "clrprof",
    .summary = "Calls, allocations, collections and heap dumps, for CLRProfiler and PerfView",
    .extensions = (const char *const[]){".log", ".allocStacks", ".gcheap", NULL},
    .options =
        (const mprof_option[]){
            {"no-calls", NULL, "Leave out the calls, which are most of a file"},
            {"heapshot", "N", "The heap shot to write, or last; for clrprof a list, such as 1,4"},
            {NULL, NULL, NULL},
        },
    .needs = MPROF_NEED_HEAP | MPROF_NEED_NO_LEAVES,
    .state_size = sizeof(clrprof_writer),
    .lacks = lacks,
    .configure = configure,
    .begin = begin,
    .events = events,
    .pause = take_pause,
    .finish = finish,
    .release = release,
};
