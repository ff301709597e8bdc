/* Puts the events of a braid's strands in order. */
#ifndef ORDER_WEAVE_H
#define ORDER_WEAVE_H

#include "lib/order/merge.h"

/* The strands' events lie one strand after another. */
void weave(const braid *b, const mprof_event *of_strands, mprof_event *woven);

#endif
