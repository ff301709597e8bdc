#include "formats/common/heapshot_choice.h"

#include "lib/support/units.h"

#include <glib.h>

static bool
is_word(char *typed, const char *word)
{
    return g_ascii_strcasecmp(g_strstrip(typed), word) == 0;
}

mprof_status
heapshot_choice_check(mprof_job *job, const char *choice)
{
    g_auto(GStrv) items = g_strsplit(choice, ",", -1);
    bool valid = items[0] != NULL;
    for (char **item = items; *item && valid; item++) {
        uint64_t number;
        valid = is_word(*item, "all") || is_word(*item, "last") ||
                (parse_count(*item, &number) && number);
    }
    if (valid)
        return MPROF_OK;
    return mprof_fail(job->error, MPROF_ERROR_OPTION,
                      "--heapshot takes numbers from 1 or \"last\", such as 1,4: not \"%s\"",
                      choice);
}

void
heapshot_warn_if_at_shutdown(mprof_job *job)
{
    const mprof_summary *summary = mprof_log_summary(job->log);
    for (size_t i = 0; i < summary->heapshot_count; i++) {
        const mprof_heapshot_totals *shot = &summary->heapshots[i];
        if (shot->usable && shot->at_shutdown && shot->objects)
            mprof_job_warn(job, "the only heap shot to use was taken at shutdown, when what Main "
                                "held may be gone; call GC.Collect() while the program runs");
    }
}

mprof_status
heapshot_choice_resolve(mprof_job *job, const char *choice, bool **chosen)
{
    const mprof_summary *summary = mprof_log_summary(job->log);
    g_auto(GStrv) items = g_strsplit(choice, ",", -1);
    *chosen = g_new0(bool, summary->heapshot_count + 1);
    for (char **item = items; *item; item++) {
        uint64_t number;
        if (!parse_count(*item, &number)) {
            bool all = is_word(*item, "all"), found = false;
            for (size_t n = summary->heapshot_count; n && (all || !found); n--)
                if (all ? summary->heapshots[n - 1].in_window : summary->heapshots[n - 1].usable)
                    found = (*chosen)[n] = true;
            heapshot_warn_if_at_shutdown(job);
        } else if (number <= summary->heapshot_count) {
            (*chosen)[number] = true;
        } else {
            return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                              "there is no heap shot %s: the log has %zu%s", *item,
                              summary->heapshot_count,
                              summary->heapshot_count ? "" : " (record with heapshot)");
        }
    }
    return MPROF_OK;
}
