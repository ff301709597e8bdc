/* Logs whose every duration is known. */
#ifndef TESTS_ANALYSIS_TIMED_LOGS_H
#define TESTS_ANALYSIS_TIMED_LOGS_H

#include "tests/analysis/answers.h"

#define SLEEP "(wrapper managed-to-native) System.Threading.Thread:SleepInternal (int)"
#define EXIT "(wrapper managed-to-native) System.Environment:Exit (int)"
#define ALLOCATOR "(wrapper alloc) object:ProfilerAllocSmall (intptr,intptr)"
#define READ "(wrapper managed-to-native) System.IO.MonoIO:Read (intptr,byte[],int,int)"
#define UNLOCK "(wrapper managed-to-native) System.Threading.Monitor:Exit (object)"
#define CLASS_INIT                                                                                 \
    "(wrapper managed-to-native) object:__icall_wrapper_mono_generic_class_init (intptr)"
#define MS INT64_C(1000000)

enum { WORKER = 0x7100, OBJECT = 0x10000000 };

/* Its methods are compiled already, and the log's first 10 ms are over. */
static inline log_writer *
begin_main(void)
{
    static const char *const methods[] = {
        "App:Main ()", "App:Loop ()", "App:Tiny ()", "App:Work ()", "App:Later ()", SLEEP, EXIT,
        ALLOCATOR,     UNLOCK,        CLASS_INIT,    READ};
    log_writer *w = log_writer_new(17, 8);
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        log_method(w, methods[i]);
    log_type(w, "App");
    log_flush(w);
    log_wait(w, 10 * MS);
    log_enter(w, "App:Main ()");
    return w;
}

static inline GBytes *
end_main(log_writer *w)
{
    log_leave(w, "App:Main ()");
    return log_finish(w);
}

static inline int64_t
figure_of(const answer *a, const char *method, const char *key)
{
    return number_in(a, row_named(a, method), key);
}

static inline uint64_t
sum_of(const test_run *run, mprof_metric metric)
{
    const mprof_costs *costs = mprof_profile_costs(run->profile, metric);
    return costs ? costs->sum : 0;
}

#endif
