#include "tests/model/reencode.h"
#include "tests/support/log_writer.h"
#include "tests/support/run.h"

enum { PROFILER_THREAD = 0 };

static uint64_t
method_of(log_writer *w, const mprof_log *log, uint32_t method)
{
    return log_method(w, mprof_log_method(log, method)->name);
}

static uint64_t
type_of(log_writer *w, const mprof_log *log, uint32_t type)
{
    return log_type(w, mprof_log_type(log, type)->name);
}

static void
define_names(log_writer *w, const mprof_log *log)
{
    const mprof_summary *summary = mprof_log_summary(log);
    for (uint32_t type = 1; type <= summary->types; type++) {
        log_assembly(w, mprof_log_assembly(log, mprof_log_type(log, type)->assembly)->name);
        type_of(w, log, type);
    }
    for (uint32_t method = 1; method <= summary->methods; method++)
        method_of(w, log, method);
    log_flush(w);
}

static void
copy_frames(log_writer *w, const mprof_log *log, const mprof_event *event)
{
    uint64_t *frames = g_new(uint64_t, event->count);
    for (uint32_t i = 0; i < event->count; i++)
        frames[i] = method_of(w, log, event->frames[i]);
    log_frames(w, frames, event->count);
    g_free(frames);
}

static void
copy_roots(log_writer *w, const mprof_event *event)
{
    enum { OTHER = 3 };
    log_root *roots = g_new(log_root, event->count);
    for (uint32_t i = 0; i < event->count; i++)
        roots[i] = (log_root){event->roots[i].object, event->roots[i].slot, OTHER, 0};
    log_roots(w, roots, event->count);
    g_free(roots);
}

static void
copy_counters(log_writer *w, const mprof_event *event)
{
    log_counter *counters = g_new(log_counter, event->count);
    for (uint32_t i = 0; i < event->count; i++) {
        const mprof_counter *c = &event->counters[i];
        counters[i] = (log_counter){c->index,    c->type, c->section, c->unit,  c->variance,
                                    c->category, c->name, c->logged,  c->value, c->text};
    }
    if (event->kind == MPROF_EVENT_COUNTER_DESCRIPTIONS)
        log_counter_descriptions(w, counters, event->count);
    else
        log_counter_values(w, counters, event->count);
    g_free(counters);
}

static void
copy_program_event(log_writer *w, const mprof_log *log, const mprof_event *e)
{
    static const log_call_kind call_kinds[] = {LOG_ENTER, LOG_LEAVE, LOG_UNWIND};
    switch (e->kind) {
    case MPROF_EVENT_ENTER:
    case MPROF_EVENT_LEAVE:
    case MPROF_EVENT_EXCEPTION_LEAVE:
        log_call_event(w, call_kinds[e->kind], method_of(w, log, e->call.method));
        break;
    case MPROF_EVENT_ALLOCATION:
        log_alloc(w, type_of(w, log, e->allocation.type), e->allocation.address,
                  e->allocation.size);
        break;
    case MPROF_EVENT_HANDLE_CREATED:
        log_handle_created(w, e->handle.kind, e->handle.handle, e->handle.address);
        break;
    case MPROF_EVENT_HANDLE_DESTROYED:
        log_handle_destroyed(w, e->handle.kind, e->handle.handle);
        break;
    case MPROF_EVENT_THROW:
        log_throw(w, e->exception.address);
        break;
    case MPROF_EVENT_CLAUSE:
        log_clause(w, e->exception.clause_kind, e->exception.clause_index,
                   method_of(w, log, e->exception.method), e->exception.address);
        break;
    case MPROF_EVENT_MONITOR:
        log_monitor(w, e->monitor.action, e->monitor.address);
        break;
    case MPROF_EVENT_THREAD_START:
        log_thread_event(w, LOG_LOAD, e->metadata.id, NULL);
        break;
    case MPROF_EVENT_THREAD_NAME:
        log_thread_event(w, LOG_NAME, e->metadata.id, e->metadata.name);
        break;
    case MPROF_EVENT_THREAD_END:
        log_thread_end(w);
        break;
    default:
        break;
    }
}

static void
copy_collector_event(log_writer *w, const mprof_log *log, const mprof_event *e)
{
    switch (e->kind) {
    case MPROF_EVENT_GC:
        log_gc(w, e->gc.phase, e->gc.generation);
        break;
    case MPROF_EVENT_GC_RESIZE:
        log_gc_resize(w, e->gc_resize.bytes);
        break;
    case MPROF_EVENT_GC_MOVES:
        log_moves(w, (const uint64_t *)e->moves, e->count);
        break;
    case MPROF_EVENT_HEAP_START:
        log_heap_start(w);
        break;
    case MPROF_EVENT_HEAP_END:
        log_heap_end(w);
        break;
    case MPROF_EVENT_HEAP_OBJECT:
        log_heap_object(w, type_of(w, log, e->heap_object.type), e->heap_object.address,
                        e->heap_object.size, e->heap_object.generation != 0,
                        (const log_reference *)e->references, e->count);
        break;
    case MPROF_EVENT_HEAP_ROOTS:
        copy_roots(w, e);
        break;
    case MPROF_EVENT_SYNC_POINT:
        /* Before there were sync points, threads flushed only when their buffers were full. */
        if (w->version >= 13)
            log_flush_all(w);
        log_sync_point(w, e->sync.kind);
        break;
    default:
        break;
    }
}

static void
copy_profiler_event(log_writer *w, const mprof_event *e)
{
    log_thread(w, PROFILER_THREAD);
    if (e->kind == MPROF_EVENT_SAMPLE)
        log_sample(w, e->sample.thread_id, e->sample.instruction);
    else if (e->kind == MPROF_EVENT_SYMBOL)
        log_symbol(w, e->code.address, e->code.size, e->code.name);
    else if (e->kind == MPROF_EVENT_CODE_BUFFER)
        log_code_buffer(w, (unsigned)e->code.detail, e->code.address, e->code.size, e->code.name);
    else if (e->kind == MPROF_EVENT_COUNTER_DESCRIPTIONS || e->kind == MPROF_EVENT_COUNTER_VALUES)
        copy_counters(w, e);
}

static void
copy_event(log_writer *w, const mprof_log *log, const mprof_event *event)
{
    log_thread(w, mprof_log_thread(log, event->thread)->system_id);
    log_at(w, event->time);
    if (event->flags & MPROF_EVENT_HAS_BACKTRACE)
        copy_frames(w, log, event);
    copy_program_event(w, log, event);
    copy_collector_event(w, log, event);
    copy_profiler_event(w, event);
}

GBytes *
reencode(GBytes *log, unsigned version)
{
    g_autoptr(test_run) run = open_log(log, OPTIONS("order=time"));
    if (!run->reader)
        g_error("%s", run->error.message);
    g_autoptr(log_writer) w = log_writer_new(version, run->summary->pointer_size);
    if (run->summary->options)
        w->options = run->summary->options;
    log_thread(w, PROFILER_THREAD);
    mprof_batch batch;
    while (mprof_reader_next(run->reader, &batch, NULL) == MPROF_OK) {
        if (w->events == 0)
            define_names(w, run->log);
        for (size_t i = 0; i < batch.count; i++)
            copy_event(w, run->log, &batch.events[i]);
    }
    return g_bytes_ref(log_finish(w));
}
