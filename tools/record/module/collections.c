#include "tools/record/module/collections.h"

#include "tools/record/module/clock.h"
#include "tools/record/module/mono_api.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    POLL_NS = 10000000,
    LEAST_GAP_MS = 500,
    LEAST_GAP_MINORS = 8,
    PARTS_OF_RUN = 4,
    PARTS_OF_HEAP = 8
};

static atomic_bool due;

void
collect_if_due(void *profiler)
{
    (void)profiler;
    if (due && !mono_runtime_is_shutting_down())
        mono_gc_collect(mono_gc_max_generation());
    due = false;
}

/* The gaps grow with the run, so that an hour has some thirty shots and not thousands. But a leak
 * that starts late must not fit into one. */
static bool
gap_is_long(int64_t now, int64_t at_last_major, int64_t least, bool heap_grew)
{
    return now - at_last_major >= least && (heap_grew || now - at_last_major >= now / PARTS_OF_RUN);
}

/* Mono does not know this thread, so it leaves the collecting to the finalizer's. */
static void *
watch(void *unused)
{
    int64_t start = now_ms(), last_time = 0, largest_heap = 0;
    int last_minors = 0, last_majors = 0;
    while (!mono_runtime_is_shutting_down()) {
        int64_t time = now_ms() - start;
        int minors = mono_gc_collection_count(0), majors = mono_gc_collection_count(1);
        int64_t heap = mono_gc_get_heap_size();
        bool grew = heap > largest_heap + largest_heap / PARTS_OF_HEAP;
        if (due || majors != last_majors) {
            largest_heap = heap > largest_heap ? heap : largest_heap;
            last_time = time;
            last_minors = minors;
            last_majors = majors;
        } else if (gap_is_long(time, last_time, LEAST_GAP_MS, grew) ||
                   gap_is_long(minors, last_minors, LEAST_GAP_MINORS, grew)) {
            due = true;
            mono_gc_finalize_notify();
        }
        nanosleep(&(struct timespec){0, POLL_NS}, NULL);
    }
    return unused;
}

void
start_forcing_collections(void)
{
    /* Mono's signal handlers expect a thread of its own. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
