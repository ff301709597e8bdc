/* The rows that say what holds a suspect, and what grows with it. */
#ifndef ANALYSIS_LEAKS_HOLDERS_H
#define ANALYSIS_LEAKS_HOLDERS_H

#include "lib/analysis/leaks/causes.h"
#include "lib/analysis/table.h"

typedef struct {
    uint32_t suspect;
    uint32_t item; /* a link, or a type */
    amount weight;
} holding;

typedef VECTOR(holding) holding_list;

/* Both lists go by suspect, then the heaviest first. */
typedef struct {
    const growth *growth;
    table *table;
    const causes *causes;
    const char **fields_note; /* gets the first reason why a field that is shown has no name */
    holding_list paths, companions;
} holders;

/* False if there is no memory. Clear it either way. */
bool holders_collect(holders *h, const growth *g, const causes *c, table *t,
                     const char **fields_note);
void holders_clear(holders *h);
/* One "held_by" row, and then the rows that go under it. */
void holders_add_path(const holders *h, uint32_t link);
void holders_add_causes(const holders *h, uint32_t link, size_t most);
void holders_add_paths(const holders *h, uint32_t suspect_number, size_t most);
void holders_add_companions(const holders *h, uint32_t suspect_number, size_t most);

#endif
