#include "lib/pipeline/plan.h"

#include "lib/support/options.h"

#include <mprof/emitter.h>

enum {
    NEEDS_OF_SHOTS = MPROF_NEED_LIVE | MPROF_NEED_LEAKS,
    NEEDS_OF_HEAP = MPROF_NEED_HEAP | MPROF_NEED_OBJECT_TYPES | NEEDS_OF_SHOTS,
    NEEDS_OF_COMPLETE_LOG = MPROF_NEED_TIME_ORDER | MPROF_NEED_HEAP | MPROF_NEED_OBJECT_TYPES |
                            MPROF_NEED_LEAKS | MPROF_NEED_SLOWEST | MPROF_NEED_TIMELINE
};

static bool
heap_is_of_use(uint32_t needs, const mprof_summary *s)
{
    bool has_objects_to_name =
        (s->exceptions_thrown || s->lock_contentions) && (s->allocations || s->heapshot_count);
    return (needs & MPROF_NEED_HEAP) || ((needs & NEEDS_OF_SHOTS) && s->heapshot_count) ||
           ((needs & MPROF_NEED_OBJECT_TYPES) && has_objects_to_name);
}

/* Whether a name came too late for the first pass's samples, types or catchers. */
static bool
events_are_stale(uint32_t needs, const mprof_log *log)
{
    const symbols *names = &log->symbols;
    bool has_late_methods = names->same_method.count != 0;
    bool has_stale_types =
        names->types_are_stale || (has_late_methods && log->summary.exceptions_thrown);
    return names->samples_are_stale || (has_late_methods && log->summary.samples) ||
           (has_stale_types && (needs & MPROF_NEED_TYPED_COSTS));
}

plan
plan_passes(const demands *asked, const mprof_log *log)
{
    uint32_t needs = asked->needs;
    bool has_profile = needs & MPROF_NEED_PROFILE;
    /* Older runtimes let other threads run before all of a pause is in the file. */
    bool must_order_pauses = (needs & MPROF_NEED_GC) && log->summary.data_version < 16;
    plan p = {.listeners_wait = must_order_pauses || (needs & NEEDS_OF_COMPLETE_LOG) ||
                                (asked->has_filters && asked->has_listeners),
              .notes_heap_layout = needs & NEEDS_OF_HEAP,
              .tries_survivors = needs & MPROF_NEED_HEAP,
              .follows_heap = heap_is_of_use(needs, &log->summary),
              .recounts_calls = has_profile && log->symbols.calls_are_stale};
    p.has_last = p.listeners_wait || p.follows_heap || p.recounts_calls ||
                 (has_profile && events_are_stale(needs, log));

    const char *recorded_with = log->summary.options;
    bool may_be_stale = (needs & MPROF_NEED_TYPED_COSTS) || !recorded_with ||
                        was_recorded_with(recorded_with, "sample") ||
                        was_recorded_with(recorded_with, "sample-real");
    if (p.listeners_wait || p.notes_heap_layout || (has_profile && may_be_stale))
        p.reread = REREAD_LIKELY;
    else if (has_profile)
        p.reread = REREAD_UNLIKELY;

    /* A profile's calls are added up in the first pass, whatever follows. */
    p.first.keeps_stacks = has_profile || (asked->has_listeners && !p.listeners_wait);
    p.first.mode.calls = p.first.keeps_stacks ? CALLS_ADDED_UP : CALLS_FIRST_USES;
    if (p.tries_survivors)
        p.first.mode.objects = OBJECTS_COALESCED_IF_OLD;
    else if ((p.listeners_wait && !(has_profile && asked->has_window)) || !p.first.keeps_stacks)
        p.first.mode.objects = OBJECTS_COALESCED;

    p.last = (pass_setup){.mode.calls = CALLS_ADDED_UP, .keeps_stacks = true};
    /* Only leaves tell a window which calls are open as it begins. */
    bool follows_window = asked->has_window && asked->calls == CALLS_WITH_ENTERS;
    if (asked->has_listeners)
        (p.listeners_wait ? &p.last : &p.first)->mode.calls =
            follows_window ? CALLS_WITH_BOTH : asked->calls;
    return p;
}
