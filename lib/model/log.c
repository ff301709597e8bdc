#include "lib/model/log.h"

#include "lib/decode/header.h"

void
log_init_tables(mprof_log *log, const layout *format)
{
    log->layout = format;
    symbols_init(&log->symbols, &log->budget, format->objects_name_vtables);
    symbols_read_limits(&log->symbols, log->summary.options);
    paths_init(&log->paths, &log->budget, &log->failure);
    threads_init(&log->threads, &log->paths, format->profiler_threads_have_id_zero);
    counters_init(&log->counters, &log->budget);
}

void
log_clear(mprof_log *log)
{
    header_clear(&log->summary);
    assembly_files_clear(&log->files, &log->budget);
    if (!log->layout)
        return;
    counters_clear(&log->counters);
    threads_clear(&log->threads);
    paths_clear(&log->paths);
    symbols_clear(&log->symbols);
}

bool
log_is_sound(mprof_log *log)
{
    if (log->budget.exceeded)
        return fail_past_max_memory(&log->failure, "the work on this log", log->budget.limit);
    log->summary.methods = (uint32_t)log->symbols.methods.count - 1;
    log->summary.types = (uint32_t)log->symbols.types.count - 1;
    log->summary.assemblies = (uint32_t)log->symbols.assemblies.list.count - 1;
    log->summary.methods_in_assemblies = log->symbols.assemblies.methods_linked;
    log->summary.threads = (uint32_t)log->threads.lives.count - 1;
    log->summary.paths = (uint32_t)log->paths.nodes.count - 1;
    return log->failure.status == MPROF_OK;
}

#define ENTRY_OR_UNKNOWN(table, id) (&(table).items[(id) < (table).count ? (id) : 0])

const mprof_summary *
mprof_log_summary(const mprof_log *log)
{
    return &log->summary;
}

const mprof_method *
mprof_log_method(const mprof_log *log, uint32_t id)
{
    return ENTRY_OR_UNKNOWN(log->symbols.methods, id);
}

const mprof_type *
mprof_log_type(const mprof_log *log, uint32_t id)
{
    return ENTRY_OR_UNKNOWN(log->symbols.types, id);
}

const mprof_assembly *
mprof_log_assembly(const mprof_log *log, uint32_t id)
{
    return ENTRY_OR_UNKNOWN(log->symbols.assemblies.list, id);
}

const mprof_thread *
mprof_log_thread(const mprof_log *log, uint32_t id)
{
    return &ENTRY_OR_UNKNOWN(log->threads.lives, id)->info;
}

const mprof_path *
mprof_log_path(const mprof_log *log, uint32_t id)
{
    return ENTRY_OR_UNKNOWN(log->paths.nodes, id);
}

void
log_choose_heapshots(mprof_log *log, int64_t from, int64_t to)
{
    mprof_heapshot_totals *shots = (mprof_heapshot_totals *)log->summary.heapshots;
    bool has_usable = false;
    for (size_t i = 0; i < log->summary.heapshot_count; i++) {
        shots[i].in_window = shots[i].time >= from && shots[i].time <= to;
        shots[i].usable = shots[i].in_window && !(shots[i].at_shutdown && has_usable);
        has_usable |= shots[i].usable;
    }
}

bool
log_is_last_usable_heapshot(const mprof_log *log, uint32_t number)
{
    const mprof_summary *s = &log->summary;
    return s->heapshots[number - 1].usable &&
           (number == s->heapshot_count || !s->heapshots[number].usable);
}

/* The profiler has the finalizer's thread collect when it wants a shot. */
pause_reason
log_pause_reason(const mprof_log *log, uint32_t thread, int64_t end, bool has_shot)
{
    if (end >= log->shutdown_time)
        return PAUSED_AT_EXIT;
    bool is_finalizer = g_strcmp0(mprof_log_thread(log, thread)->name, "Finalizer") == 0;
    return has_shot && is_finalizer ? PAUSED_FOR_SHOT : PAUSED_BY_PROGRAM;
}
