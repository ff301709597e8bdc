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
    int64_t end;
    uint64_t count, duration, longest, minor, major; /* of those that are the program's */
    uint64_t all;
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
    /* What the timeline refers to. Each is from 1, and 0 for what is not listed. */
    uint32_t *row_of_node; /* of all threads merged */
    intmap scope_of_thread;
    intmap row_of_type, row_of_stack; /* of the allocations, by node (or 0) and type */
    json json;
    text out;
} report;

void pause_history_add(pause_history *history, const mprof_pause *pause);

void report_summary(report *r);
void report_heap_history(report *r);
void report_analyses(report *r);
/* These take the tree of all threads, and go in this order. */
void report_scopes(report *r, const call_tree *stacks);
void report_allocations(report *r, const call_tree *stacks);
void report_timeline(report *r, const call_tree *stacks);

#endif
