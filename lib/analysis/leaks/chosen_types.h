/* The answer to "type=GLOB": who holds the objects of some types, whether they grow or not. */
#ifndef ANALYSIS_LEAKS_CHOSEN_TYPES_H
#define ANALYSIS_LEAKS_CHOSEN_TYPES_H

#include "lib/analysis/leaks/holders.h"

/* The limit is on the types, and on the paths of each; 0 is none. */
mprof_status add_chosen_types(const holders *h, const char *glob, size_t limit, mprof_error *error);

#endif
