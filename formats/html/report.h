/* The data in a page: one JSON object, which page/report.js describes.
 *
 * Each report_ function adds members to it, with a comma after the last. A lack of memory shows in
 * the report's budget. */
#ifndef FORMATS_HTML_REPORT_H
#define FORMATS_HTML_REPORT_H

#include "formats/html/grouping.h"
#include "formats/html/names.h"

#include <mprof/emitter.h>

/* One pause, or several in a row. */
typedef struct {
    int64_t time;
    uint64_t count, duration, longest, minor, major;
    uint64_t most_before, last_after; /* the heap's size */
    bool exact;
} pause_run;

enum { MOST_PAUSE_RUNS = 1000 };

typedef struct {
    pause_run runs[MOST_PAUSE_RUNS];
    size_t count;
    unsigned halvings; /* a whole run is 2 to this power of pauses */
} pause_history;

typedef struct {
    const mprof_profile *profile;
    budget memory;
    page_names names;
    pause_history pauses;
    text out;
} report;

void pause_history_add(pause_history *history, const mprof_pause *pause);

void report_summary(report *r);
void report_heap_history(report *r);
void report_analyses(report *r);
/* Both take all of the profile's paths, grouped by stack. */
void report_scopes(report *r, const grouping *stacks);
void report_allocations(report *r, const grouping *stacks);

/* Begins an item of a list that has that many before it. */
static inline void
write_comma(report *r, size_t items_before)
{
    if (items_before)
        text_char(&r->out, ',');
}

/* Adds a member to an object that has one already. */
static inline void
write_member(report *r, const char *key, uint64_t value)
{
    text_printf(&r->out, ",\"%s\":", key);
    text_decimal(&r->out, value);
}

#endif
