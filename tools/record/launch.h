/* The part of record that needs a Mono to run. Where it cannot run one, print_only.c stands in for
 * launch.c. A failure is reported, and gives the status to exit with. */
#ifndef TOOLS_RECORD_LAUNCH_H
#define TOOLS_RECORD_LAUNCH_H

#include "tools/record/recording.h"

/* Sets the recording's Mono and dialect. */
int find_mono(recording *r);
/* What to do about the port that --print's options open. Free it. */
char *port_advice(const recording *r);
int launch(recording *r);

#endif
