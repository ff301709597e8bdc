/* The pauses of two logs side by side, for diff. */
#include "lib/analysis/gc/collections.h"
#include "lib/analysis/gc/gc.h"
#include "lib/support/units.h"

#include <glib.h>

static site
sum_pauses(const collections *c, pause_kind first, pause_kind last)
{
    site sum = {0};
    for (size_t i = 0; i < c->pauses.count; i++)
        if (c->pauses.items[i].kind >= first && c->pauses.items[i].kind <= last)
            add_pause(&sum, c->pauses.items[i].duration);
    return sum;
}

static void
set_times(table *t, uint64_t before, uint64_t after)
{
    table_text(t, COLUMN_BY, "gc");
    table_number(t, COLUMN_BEFORE_NS, before);
    table_number(t, COLUMN_AFTER_NS, after);
    table_change(t, COLUMN_CHANGE_NS, before, after);
    table_share(t, COLUMN_CHANGE_SHARE, (double)after - (double)before, before);
    table_number(t, COLUMN_OVER_THRESHOLD, 0);
}

static void
add_row(table *t, const char *kind, const char *name, site before, site after)
{
    table_row(t, kind, !g_str_equal(kind, "total"), "%s", name);
    set_times(t, before.amount, after.amount);
    table_number(t, COLUMN_BEFORE_COUNT, before.count);
    table_number(t, COLUMN_AFTER_COUNT, after.count);
    table_change(t, COLUMN_CHANGE_COUNT, before.count, after.count);
}

/* Names what only one of the logs has, and changes the length of a pause. NULL if nothing does. */
static const char *
find_unlike_events(const mprof_profile *before, const mprof_profile *after)
{
    const mprof_summary *first = mprof_log_summary(before->log),
                        *second = mprof_log_summary(after->log);
    if (!first->moves != !second->moves)
        return "moves";
    return !first->calls != !second->calls ? "calls" : NULL;
}

mprof_status
gc_compare(table *t, const mprof_profile *before, const mprof_profile *after, const request *asked,
           mprof_error *error)
{
    const collections *first, *second;
    mprof_status status = collections_of(before, "the first log", &first, error);
    if (status == MPROF_OK)
        status = collections_of(after, "the second log", &second, error);
    if (status != MPROF_OK)
        return status;
    const char *unlike = find_unlike_events(before, after);
    if (asked->fail_over && unlike)
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "fail-over needs logs that were recorded alike, and only one of these "
                          "logs %s, which changes the pauses",
                          unlike);
    if (asked->fail_over && (!first->run_time || !second->run_time))
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "none of the %s log's run is in this window of time",
                          first->run_time ? "second" : "first");

    table_title(t, "Changes from the first log to the second");
    table_columns(t, (column_id[]){COLUMN_BEFORE_NS, COLUMN_AFTER_NS, COLUMN_CHANGE_NS,
                                   COLUMN_CHANGE_SHARE, COLUMN_CHANGE_COUNT, COLUMN_BY,
                                   COLUMN_OVER_THRESHOLD, COLUMN_NONE});
    table_column(t, COLUMN_BEFORE_COUNT, MPROF_COLUMN_DETAIL);
    table_column(t, COLUMN_AFTER_COUNT, MPROF_COLUMN_DETAIL);
    site was = sum_pauses(first, PAUSE_MINOR, PAUSE_MAJOR);
    site is = sum_pauses(second, PAUSE_MINOR, PAUSE_MAJOR);
    bool over = grew_past_threshold(asked, was.amount, is.amount);
    add_row(t, "total", "Pauses for collections", was, is);
    table_number(t, COLUMN_OVER_THRESHOLD, over);
    add_row(t, "minor", "Minor", sum_pauses(first, PAUSE_MINOR, PAUSE_MINOR),
            sum_pauses(second, PAUSE_MINOR, PAUSE_MINOR));
    add_row(t, "major", "Major", sum_pauses(first, PAUSE_MAJOR, PAUSE_MAJOR),
            sum_pauses(second, PAUSE_MAJOR, PAUSE_MAJOR));
    table_row(t, "longest", 1, "Longest");
    set_times(t, was.longest, is.longest);

    if (over) {
        table_pass_threshold(t);
        table_note(t, "Over the threshold of %s. The pauses grew from %s to %s.", asked->fail_over,
                   format_time(was.amount).text, format_time(is.amount).text);
    } else if (asked->fail_over) {
        table_note(t, "Within the threshold of %s, which applies to the total.", asked->fail_over);
        return check_both_ran_through(before, after, error);
    }
    return MPROF_OK;
}
