/* Makes the log profiler write out what it would hold back until a clean shutdown: its samples,
 * and under "zip" everything. */
#ifndef TOOLS_RECORD_MODULE_FLUSHING_H
#define TOOLS_RECORD_MODULE_FLUSHING_H

/* Before the profiler's threads start. zip_fd is the log's descriptor if the profiler compresses
 * it, and otherwise -1. */
void flush_regularly(const char *profiler_library, int zip_fd);

#endif
