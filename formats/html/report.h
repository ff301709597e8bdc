/* The data in a page: one JSON object, which page/report.js describes.
 *
 * Each report_ function adds members to it. A lack of memory shows in the report's budget. */
#ifndef FORMATS_HTML_REPORT_H
#define FORMATS_HTML_REPORT_H

#include "formats/html/names.h"
#include "lib/view/call_tree.h"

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
    budget *memory;
    page_names names;
    pause_history pauses;
    json json;
    text out;
} report;

void pause_history_add(pause_history *history, const mprof_pause *pause);

void report_summary(report *r);
void report_heap_history(report *r);
void report_analyses(report *r);
/* Both take the tree of all threads. */
void report_scopes(report *r, const call_tree *stacks);
void report_allocations(report *r, const call_tree *stacks);

#endif
