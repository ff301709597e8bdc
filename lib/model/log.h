/* All that is known of a log. */
#ifndef MODEL_LOG_H
#define MODEL_LOG_H

#include "lib/decode/chunk.h"
#include "lib/model/assembly_files.h"
#include "lib/model/counters.h"
#include "lib/model/symbols.h"
#include "lib/model/threads.h"

struct mprof_log {
    mprof_summary summary;
    budget budget;
    mprof_error failure;
    const layout *layout;
    int64_t shutdown_time; /* once the log is complete; INT64_MAX if it shows none */
    symbols symbols;
    paths paths;
    threads threads;
    counters counters;
    assembly_files files;
};

/* Sets up the tables. Until then a log has only the header's part of its summary. */
void log_init_tables(mprof_log *log, const layout *format);
void log_clear(mprof_log *log);

/* Brings the summary's ids up to date, and turns a lack of memory into a failure. */
bool log_is_sound(mprof_log *log);

/* Sets in_window and usable in each heap shot's totals. */
void log_choose_heapshots(mprof_log *log, int64_t from, int64_t to);
bool log_is_last_usable_heapshot(const mprof_log *log, uint32_t number);

/* For a complete log: whether a pause is the program's. */
typedef enum { PAUSED_BY_PROGRAM, PAUSED_FOR_SHOT, PAUSED_AT_EXIT } pause_reason;
pause_reason log_pause_reason(const mprof_log *log, uint32_t thread, int64_t end, bool has_shot);

#endif
