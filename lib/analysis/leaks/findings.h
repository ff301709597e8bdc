/* What the heap shots show: growth.c and suspects.c fill this in, and leaks.c words it. */
#ifndef ANALYSIS_LEAKS_FINDINGS_H
#define ANALYSIS_LEAKS_FINDINGS_H

#include "lib/analysis/leaks/chains.h"
#include "lib/analysis/leaks/dominators.h"
#include "lib/analysis/leaks/growth.h"
#include "lib/analysis/leaks/routes.h"
#include "lib/analysis/leaks/trend.h"

typedef struct {
    amount first, last;
    amount counted;       /* in the shot that is being added */
    uint64_t least, most; /* objects gained in one interval, of those that gained any */
    uint32_t rises;       /* the intervals in which it gained objects */
    uint32_t swells;      /* those in which it gained bytes */
    retention retained;   /* in the last shot */
} type_history;

/* Types that grow together; or, with one shot, any one type. */
typedef struct {
    uint32_t type; /* the one that it is named for */
    /* Its own objects: all of that type, or for a type of the framework those on its chains. */
    amount alive;
    retention retained;
    uint64_t objects_gained;
    uint64_t bytes_gained; /* with the types that grow with it */
    bool has_untraced;     /* an object in the last shot matches no logged allocation */
    bool of_program;       /* a type of the program is among those, or holds them */
    trend trend;           /* with two shots or more */
} suspect;

/* A link's place in the findings. Suspects are numbered from 1, and 0 is none. */
typedef struct {
    amount gained;
    uint32_t member_of; /* the suspect that its growth counts for */
    uint32_t owned_by;  /* the suspect whose own objects these are */
} link_verdict;

typedef struct {
    uint32_t suspect, path;
    uint64_t objects;
} survivors;

typedef struct {
    uint32_t number;
    int64_t time;
    uint64_t allocations; /* so far, or 0 if they are not logged */
} shot_mark;

/* An open GC handle, by the link of its object and the stack that made it. */
typedef struct {
    uint32_t link, path;
} handle_origin;

struct growth {
    const mprof_log *log;
    budget *budget;
    uint32_t shot_count, first_number, last_number; /* of the shots that have objects */
    uint32_t empty_shots;
    uint64_t newest_id; /* of the first shot's objects */
    amount first, last;
    amount unrooted;        /* in the last shot */
    uint32_t released_type; /* the one that lost the most of its growth in the last interval */
    uint64_t released_bytes;
    bool concluded;
    type_history *types;      /* by type id */
    VECTOR(uint32_t) present; /* the types of the latest shot */
    VECTOR(shot_mark) marks;  /* of the shots that have objects */
    chains chains;
    routes routes;
    link_verdict *verdicts;   /* by link */
    VECTOR(suspect) suspects; /* item 0 is not used */
    VECTOR(survivors) survivors;
    VECTOR(handle_origin) handles;
    VECTOR(mprof_typed_cost) allocations; /* up to the last shot */
};

static inline bool
is_whole_type(const growth *g, const suspect *s)
{
    return s->alive.objects == g->types[s->type].last.objects;
}

/* Without moves, a survivor that the collector moved cannot be matched with its allocation. */
static inline bool
survivors_are_unknown(const growth *g, const suspect *s)
{
    return s->has_untraced && !mprof_log_summary(g->log)->moves;
}

/* Fills in the verdicts and the suspects, all but their `retained`. False if there is no memory. */
bool find_suspects(growth *g);

#endif
