/* Picks the heaviest of many things in linear time, so that a page stays small. */
#ifndef FORMATS_HTML_SELECTION_H
#define FORMATS_HTML_SELECTION_H

#include <stddef.h>
#include <stdint.h>

/* A share of a whole, to within 2 %. It grows with the share, and is 0 only for nothing. */
typedef uint16_t rough_share;

rough_share rough_share_of(uint64_t part, uint64_t whole);

/* Sets all but the heaviest to 0, leaving at most that many. Of equals, the first ones stay. */
void keep_heaviest(rough_share *weights, size_t count, size_t most);

#endif
