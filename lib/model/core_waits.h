/* Where more threads run than there are cores, a part of each one's time is waiting for one. */
#ifndef MODEL_CORE_WAITS_H
#define MODEL_CORE_WAITS_H

#include "lib/model/call_tally.h"

/* Comes last, when the long time that is left is running. Needs the log's count of cores. */
void find_core_waits(call_tally *t, const mprof_log *log);

#endif
