#include "lib/analysis/stack_notes.h"

#include "lib/model/log.h"
#include "lib/support/units.h"
#include "lib/view/call_tree.h"
#include "lib/view/metrics.h"
#include "lib/view/names.h"

#include <inttypes.h>

/* In whole percent. Less than half of one is not worth a line. */
static unsigned
percent(uint64_t part, uint64_t whole)
{
    return (unsigned)(100.0 * (double)part / (double)whole + 0.5);
}

void
note_partial_stacks(table *t, const mprof_profile *profile, mprof_metric metric)
{
    const mprof_log *log = profile->log;
    const mprof_costs *costs = mprof_profile_costs(profile, metric);
    if (!costs)
        return;
    uint64_t outside = 0, cut = 0, too_deep = 0;
    uint32_t marker = log->symbols.markers[MARKER_CALLERS_CUT], worst = 0;
    uint32_t callees = log->symbols.markers[MARKER_CALLEES_CUT];
    for (size_t i = 0; i < profile->path_count; i++) {
        uint32_t path = profile->paths[i];
        if (marker && mprof_log_path(log, path)->method == marker)
            accumulate(&cut, costs->total[path]);
        if (path_is_filtered_out(log, path))
            accumulate(&outside, costs->self[path]);
        if (callees && mprof_log_path(log, path)->method == callees) {
            accumulate(&too_deep, costs->self[path]);
            worst = !worst || costs->self[path] > costs->self[worst] ? path : worst;
        }
    }
    const char *title = describe_metric(metric)->name;
    if (outside)
        table_note(t, "Left out, as no frame that the filters keep is above it: %u%% of %s.",
                   percent(outside, costs->sum), title);
    if (percent(cut, costs->sum))
        table_note(t,
                   "%u%% of %s is under [callers cut]: Mono keeps only a stack's innermost %" PRIu64
                   " frames, so outer methods' totals are too low.%s",
                   percent(cut, costs->sum), title, log->symbols.max_frames,
                   metric == MPROF_METRIC_RUNNING_SAMPLES || metric == MPROF_METRIC_SAMPLES
                       ? ""
                       : " Recording calls gives whole stacks.");
    if (percent(too_deep, costs->sum)) {
        g_autoptr(GString) method = g_string_new(NULL);
        const mprof_path *caller = mprof_log_path(log, mprof_log_path(log, worst)->parent);
        if (caller->depth)
            append_short_method(method, ", as in ", log, caller->method);
        table_note(t,
                   "%u%% of %s is in [callees cut]: in or below calls that reach calldepth=%" PRIu64
                   "%s. Mono logs nothing deeper: record with a higher --options calldepth=N.",
                   percent(too_deep, costs->sum), title, log->symbols.call_depth, method->str);
    }
}
