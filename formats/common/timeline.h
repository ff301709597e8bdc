/* The calls of each thread in time order, without the shortest, in memory that does not grow.
 *
 * Only a call's leave tells whether it is long enough, and only the log's end tells what is long
 * enough by default. So calls are collected as they end, and handed out afterwards. */
#ifndef FORMATS_COMMON_TIMELINE_H
#define FORMATS_COMMON_TIMELINE_H

#include "formats/common/spill.h"

#include <mprof/emitter.h>

#define MIN_TIME_OPTION                                                                            \
    {                                                                                              \
        "min-time", "TIME",                                                                        \
            "Leave shorter calls out of a timeline (default: what keeps at most 250,000)"          \
    }

/* A default minimum is one of 0, 1, 2, 5, 10, 20 ... 5 * 10^18 ns. */
enum { TIMELINE_STEPS = 1 + 3 * 19 };

typedef struct {
    uint32_t id;
    spill_stack ended;
} timeline_thread;

typedef struct {
    const mprof_log *log;
    int64_t origin; /* of the times that are written, which so are never negative */
    int64_t min_time;
    bool min_time_given;
    size_t step; /* of min_time, by default */
    uint64_t kept_by_step[TIMELINE_STEPS];
    uint64_t seen, kept;
    VECTOR(timeline_thread) threads; /* by number */
    spill_stack ordered;
    spill_file file;
} timeline;

/* For configure(). Reads MIN_TIME_OPTION. */
mprof_status timeline_configure(mprof_job *job, timeline *t);
/* For begin(), with MPROF_NEED_TIME_ORDER. */
mprof_status timeline_begin(mprof_job *job, timeline *t);
void timeline_add(timeline *t, const mprof_event *leave);
/* An event's time, from the origin. */
uint64_t timeline_time(const timeline *t, int64_t time);

/* Makes timeline_next() give the calls of the thread with that number. */
void timeline_open_thread(timeline *t, size_t number);
/* In order of starting time, callers first. */
bool timeline_next(timeline *t, timed_call *call);

/* Warns of the calls left out, or fails if the temporary file did. */
mprof_status timeline_report(mprof_job *job, const timeline *t);
/* For when there is nothing to write, although there are calls. */
mprof_status timeline_fail_empty(mprof_job *job, const timeline *t);
void timeline_clear(timeline *t);

#endif
