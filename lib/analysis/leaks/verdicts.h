/* Each suspect's trend over all the heap shots, and the rows that word it. */
#ifndef ANALYSIS_LEAKS_VERDICTS_H
#define ANALYSIS_LEAKS_VERDICTS_H

#include "lib/analysis/leaks/findings.h"
#include "lib/analysis/table.h"

/* Sets each suspect's trend, and uses up the chains' changes. False if there is no memory. */
bool judge_suspects(growth *g);
/* Fills in the suspect's row, which must be the latest, and adds one of its own. */
void add_verdict(table *t, const growth *g, const suspect *s);

#endif
