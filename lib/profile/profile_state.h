/* A profile's inside, shared by the code that adds events up and the code that finishes it. */
#ifndef PROFILE_PROFILE_STATE_H
#define PROFILE_PROFILE_STATE_H

#include "lib/profile/profile.h"
#include "lib/view/metrics.h"

typedef VECTOR(uint64_t) cost_column;

/* The throws of a thread whose catch may yet come. A filter or a finally clause can throw too. */
enum { MOST_NESTED_THROWS = 4 };
typedef struct {
    size_t count;
    struct {
        uint64_t address;
        uint32_t path, type;
        bool was_interrupted;
    } throws[MOST_NESTED_THROWS];
} uncaught_throws;

typedef struct {
    mprof_profile public; /* first, so that the two convert */
    mprof_log *log;
    budget *budget;
    uint32_t needs;
    call_tally *calls;
    bool has_taken_calls;
    uint64_t core_wait;        /* of all paths */
    struct timeline *timeline; /* or NULL */
    void *attachment;
    GDestroyNotify release_attachment;

    /* By path, and no longer than they need to be until the profile is finished. */

    cost_column self[METRIC_COUNT], total[METRIC_COUNT];
    VECTOR(uint8_t) path_flags;

    VECTOR(mprof_typed_cost) typed;
    intmap typed_places[METRIC_COUNT];  /* by path and subject; one more than the place */
    intmap exception_subjects;          /* a number for each pair of type and catcher */
    VECTOR(uncaught_throws) exceptions; /* by thread */

    VECTOR(uint32_t) order;
    mprof_costs costs[METRIC_COUNT];
} profile_state;

/* Adds the exceptions that were never caught, and frees what only adding needs. */
void profile_stop_adding(profile_state *p);
/* Gives the metrics of calls a place for every path. False without calls, or without memory. */
bool profile_extend_calls(profile_state *p);
/* MPROF_METRIC_SAMPLES if it is in no part. */
mprof_metric profile_sample_part(const profile_state *p, const mprof_event *sample);

#endif
