#include "lib/pipeline/reader.h"

#include "lib/support/escape.h"
#include "lib/support/units.h"

enum { CHUNKS_BETWEEN_PROGRESS = 16 };

void
reader_warn(mprof_reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = escape_line(message);
    if (r->on_warning)
        r->on_warning(r->user, line);
}

bool
reader_is_sound(mprof_reader *r)
{
    if (r->cancelled)
        fail(&r->log.failure, MPROF_ERROR_CANCELLED, "cancelled");
    return log_is_sound(&r->log);
}

void
reader_begin_pass(mprof_reader *r, pass_setup setup, reread_chance reread)
{
    summarizer *totals = r->passes_begun++ ? NULL : &r->summarizer;
    r->passes_planned = MAX(r->passes_planned, r->passes_begun);
    r->chunks_at_last_progress = 0;
    r->in_pass = true;
    pass_begin(&r->pass, &r->log, &r->sequence, totals, setup, r->all_frames);
    sequence_begin_pass(&r->sequence, setup.mode, reread, pass_check_range, &r->pass);
}

void
reader_abandon_pass(mprof_reader *r)
{
    if (!r->in_pass)
        return;
    r->in_pass = false;
    sequence_end_pass(&r->sequence);
    pass_end(&r->pass);
}

void
reader_report_progress(mprof_reader *r, double done)
{
    /* A pass that was not planned must not turn it back. */
    r->done = MAX(r->done, done);
    if (r->on_progress)
        r->on_progress(r->user, done < 0 ? -1 : r->done, r->sequence.source_position);
}

static void
report_progress(mprof_reader *r, double of_pass)
{
    r->chunks_at_last_progress = r->sequence.chunks_done;
    reader_report_progress(r,
                           of_pass < 0 ? -1 : (r->passes_begun - 1 + of_pass) / r->passes_planned);
}

static void
warn_about_log(mprof_reader *r)
{
    const mprof_summary *summary = &r->log.summary;
    const damage_entry *damage = r->summarizer.damage.entries;
    if (source_has_grown(&r->sequence.source))
        reader_warn(r,
                    "the file grew while it was read (is the program still running?); only its "
                    "first %s bytes were read",
                    format_count(r->sequence.source.size).text);
    for (size_t kind = 0; kind < DAMAGE_KIND_COUNT; kind++) {
        g_autofree char *line = damage[kind].count ? damage_describe(&damage[kind]) : NULL;
        if (line)
            reader_warn(r, "%s", line);
    }
    if (r->sequence.gap_was_passed || damage[DAMAGE_BAD_EVENT].count)
        reader_warn(r, "after a gap, calls stand under \"[callers lost]\", and an object may be "
                       "taken for an earlier one at its address");
    if (r->sequence.clock.period && r->sequence.clock.period_is_estimate)
        reader_warn(r,
                    "the clock wraps, about every %s; its frequency does not show, so that is "
                    "an estimate, and a time across a wrap may be too short",
                    format_time((uint64_t)r->sequence.clock.period).text);
    if (r->log.symbols.missing_names && !damage[DAMAGE_MISSING_NAMES].count)
        reader_warn(r,
                    "%s methods or classes have no name in this old log; their addresses stand in",
                    format_count(r->log.symbols.missing_names).text);
    if (summary->complete && summary->clean_shutdown == 0)
        reader_warn(r, "the log shows no clean shutdown (was the process killed?), so its last "
                       "second or so may be missing");
}

static void
complete_log(mprof_reader *r)
{
    r->log.summary.bytes = r->sequence.window.offset;
    summarizer_finish(&r->summarizer, &r->sequence.damage);
    /* WebAssembly never logs a shutdown. */
    if (!r->log.summary.clean_shutdown &&
        (r->sequence.reorder.has_reordered || g_strcmp0(r->log.summary.architecture, "wasm") == 0))
        r->log.summary.clean_shutdown = -1;
    const damage_entry *first = damage_first(&r->summarizer.damage);
    if (first && (r->strict || !r->log.summary.events)) {
        g_autofree char *line = damage_describe(first);
        fail(&r->log.failure, MPROF_ERROR_DAMAGED, "%s: %s",
             r->strict ? "the log is damaged" : "no event can be read", line);
    } else if (reader_is_sound(r)) {
        warn_about_log(r);
    }
}

static void
finish_pass(mprof_reader *r)
{
    reader_abandon_pass(r);
    const mprof_error *input = &r->sequence.failure;
    if (input->status != MPROF_OK && r->log.failure.status == MPROF_OK)
        r->log.failure = *input;
    if (reader_is_sound(r) && r->passes_begun == 1)
        complete_log(r);
    if (reader_is_sound(r))
        report_progress(r, 1);
}

bool
reader_next_events(mprof_reader *r, mprof_event **events, size_t *count)
{
    *events = r->pass.events;
    *count = 0;
    while (r->in_pass && !*count) {
        if (r->sequence.chunks_done >= r->chunks_at_last_progress + CHUNKS_BETWEEN_PROGRESS)
            report_progress(r, sequence_progress(&r->sequence));
        if (!reader_is_sound(r) || !pass_next(&r->pass, count) || !reader_is_sound(r)) {
            finish_pass(r);
            *count = 0;
        }
    }
    return *count != 0;
}

static void
begin_pulling(mprof_reader *r)
{
    pass_setup pulled = {.keeps_stacks = r->with_stacks};
    pass_setup summary = {.mode = {CALLS_FIRST_USES, OBJECTS_COALESCED, LOOPS_FASTEST}};
    pulled.mode.calls = r->with_stacks ? CALLS_WITH_BOTH : CALLS_AS_RECORDS;
    r->passes_planned = r->time_order ? 2 : 1;
    reader_begin_pass(r, r->time_order ? summary : pulled,
                      r->time_order ? REREAD_LIKELY : REREAD_NEVER);
    if (!r->time_order)
        return;
    mprof_event *events;
    size_t count;
    while (reader_next_events(r, &events, &count))
        continue;
    if (reader_is_sound(r))
        reader_begin_pass(r, pulled, REREAD_NEVER);
}

mprof_status
mprof_reader_next(mprof_reader *reader, mprof_batch *batch, mprof_error *error)
{
    if (!reader->passes_begun)
        begin_pulling(reader);
    mprof_event *events;
    bool more = reader_next_events(reader, &events, &batch->count);
    batch->events = events;
    if (more)
        return MPROF_OK;
    return failure_report(&reader->log.failure, error) ? reader->log.failure.status : MPROF_END;
}

const mprof_log *
mprof_reader_log(const mprof_reader *reader)
{
    return &reader->log;
}

void
mprof_reader_watch(mprof_reader *reader, mprof_warning_function warning,
                   mprof_progress_function progress, void *user)
{
    reader->on_warning = warning;
    reader->on_progress = progress;
    reader->user = user;
}

void
mprof_reader_cancel(mprof_reader *reader)
{
    reader->cancelled = true;
}
