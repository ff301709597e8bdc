/* What the filter options choose: threads, a window of time, and methods. */
#ifndef PIPELINE_SELECTION_H
#define PIPELINE_SELECTION_H

#include "lib/model/log.h"

typedef struct {
    char **options; /* NULL if there are none, and so nothing to filter */
    int64_t from, to;
    uint32_t max_depth;
    bool has_raw_times, mine;

    /* By id, after selection_resolve(). NULL stands for all. */
    bool *threads, *methods;
    uint32_t thread_count, method_count;
} selection;

/* Checks the options. */
bool selection_parse(selection *s, const char *const *options, mprof_error *failure);
/* Matches them with a complete log, and fails that if one matches nothing. */
void selection_resolve(selection *s, mprof_log *log);
void selection_clear(selection *s);

static inline bool
selection_has_thread(const selection *s, uint32_t id)
{
    return !s->threads || (id < s->thread_count && s->threads[id]);
}

static inline bool
selection_has_time(const selection *s, int64_t time)
{
    return time >= s->from && time <= s->to;
}

#endif
