/* Helps a reader to take the log profiler's probes out of the times. */
#ifndef TOOLS_RECORD_MODULE_PROBES_H
#define TOOLS_RECORD_MODULE_PROBES_H

/* Mono calls its profilers in turn. Call this before the log profiler is loaded, and again after,
 * to have one on each side of it. */
void flank_probes(const char *options);
/* Once the runtime is up. */
void register_counters(void);

#endif
