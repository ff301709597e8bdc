/* Threads. The system reuses an id at once, so an id is a series of lives, and each of those is
 * a thread. Which life an event belongs to follows from its own id's events alone, and so is the
 * same in every order and pass. */
#ifndef MODEL_THREADS_H
#define MODEL_THREADS_H

#include "lib/model/paths.h"
#include "lib/model/strings.h"

#include <mprof/event.h>

typedef struct {
    mprof_thread info;
    int64_t end_time; /* INT64_MAX until it has ended */
    int64_t name_time;
    bool started, ended, has_own_events;
} thread_life;

typedef struct {
    uint64_t system_id;
    VECTOR(uint32_t) lives;
    /* Where this pass stands. */
    size_t lives_begun;
    uint32_t current;
    bool over; /* the current life has ended */
    uint32_t gaps_seen;
} thread_series;

typedef struct {
    paths *paths;
    bool profiler_has_id_zero;
    bool is_final;             /* the threads are numbered, so no pass may add one */
    VECTOR(thread_life) lives; /* by thread id */
    VECTOR(thread_series) series;
    intmap series_by_id; /* one more than the place */
    string_table names;
} threads;

void threads_init(threads *t, paths *p, bool profiler_has_id_zero);
void threads_clear(threads *t);
void threads_rewind(threads *t);

/* The series of a buffer's id, with a current life; or NULL after a failure. The pointer lasts
 * until threads_sampled() or threads_note() is called. */
thread_series *threads_series(threads *t, uint64_t system_id);
void threads_begin_next_life(threads *t, thread_series *series);
/* Whether an event that comes after the end of a life is the next one's. Others, such as the
 * unloads at shutdown, are the last words of the old one. */
bool threads_event_shows_life(const thread_series *series, unsigned kind, const mprof_event *event);

/* The life of an id at a time, or 0. */
uint32_t threads_find(const threads *t, uint64_t system_id, int64_t time);
/* The same, but a thread that only samples speak of is added. */
uint32_t threads_sampled(threads *t, uint64_t system_id, int64_t time);

/* For the first pass: the times of a thread's own events, and starts, ends and names. */
void threads_note_time(threads *t, uint32_t thread, int64_t time);
void threads_note(threads *t, const mprof_event *event);
/* Ends the first pass. Returns the summary's clean_shutdown. */
int threads_finalize(threads *t);

#endif
