/* The part of top for allocations, exceptions and locks. */
#ifndef ANALYSIS_TOP_TYPES_H
#define ANALYSIS_TOP_TYPES_H

#include "lib/analysis/analyses.h"

void top_types(table *t, const call_tree *tree, const ranking *by, const request *asked);

#endif
