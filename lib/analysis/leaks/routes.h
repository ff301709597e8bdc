/* The fields along the chains. A link merges all the fields that lead from one type to another, so
 * a route tells them apart: of two lists of one class, it finds the one that grows. */
#ifndef ANALYSIS_LEAKS_ROUTES_H
#define ANALYSIS_LEAKS_ROUTES_H

#include "lib/analysis/leaks/chains.h"

/* Route 0 is the top. The others each stand for some of a link's objects. */
typedef struct {
    uint32_t parent, link;
    const char *field; /* that refers to them, or NULL */
    const char *note;  /* on why it is NULL */
    uint64_t first_bytes, last_bytes;
} route;

/* A link's two routes that grew the most, or else hold the most. */
typedef struct {
    uint32_t first, second;
} main_routes;

typedef struct {
    VECTOR(route) list;
    intmap fields, steps, children;
    VECTOR(main_routes) of_link;
} routes;

/* Takes the first shot, then the last, which may be the only one. False if there is no memory. */
bool routes_trace(routes *r, budget *b, mprof_heap *heap, const mprof_shot *shot, const chains *c,
                  const placement *p, bool is_last);
void routes_clear(routes *r, budget *b);

/* The field that refers to each of the count steps down to a link, for g_strfreev(): "next",
 * "left|right" where two matter, or "". Sets *note, unless it is set, if a name is lacking. */
char **routes_fields(const routes *r, uint32_t link, size_t count, const char **note);

#endif
