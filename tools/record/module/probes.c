#include "tools/record/module/probes.h"

#include "tools/record/module/clock.h"
#include "tools/record/module/mono_api.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

static atomic_int slowest_probe; /* ns: the highest mean of a batch */

#ifdef OLD_PROFILER_API
void
flank_probes(const char *options)
{
    (void)options;
}
#else
enum {
    TIMED_EVERY = 61, /* probes; a prime, so that no loop has it as its period */
    TIMED_IN_BATCH = 512,
    LONGEST_PROBE = 16000 /* ns; a longer one lost its core */
};

static _Thread_local struct {
    int flanks;
    int64_t start;
} own;

static void
add_probe(int64_t time)
{
    static atomic_uint timed, sum;
    if (time > LONGEST_PROBE)
        return;
    sum += (unsigned)time;
    if (++timed % TIMED_IN_BATCH)
        return;
    int mean = (int)(atomic_exchange(&sum, 0) / TIMED_IN_BATCH);
    if (mean > slowest_probe)
        slowest_probe = mean;
}

/* The processor runs a probe's instructions alongside the program's last and next ones. That hides
 * up to 40 ns of each call's work, and leaves no sign in the log. A fence keeps the two apart. */
static void
flank_call(void *profiler, void *method, void *context)
{
    (void)profiler, (void)method, (void)context;
#ifdef __SSE2__
    __builtin_ia32_lfence();
#endif
    int flanks = ++own.flanks;
    if (flanks == 2 * TIMED_EVERY - 1) {
        own.start = now_ns();
    } else if (flanks == 2 * TIMED_EVERY) {
        own.flanks = 0;
        add_probe(now_ns() - own.start);
    }
}

static void
flank_clause(void *profiler, void *method, uint32_t index, int kind, void *exception)
{
    (void)index, (void)kind;
    flank_call(profiler, method, exception);
}

void
flank_probes(const char *options)
{
    if (!strstr(options, "calls"))
        return;
    void *handle = mono_profiler_create(NULL);
    mono_profiler_set_method_enter_callback(handle, flank_call);
    mono_profiler_set_method_leave_callback(handle, flank_call);
    mono_profiler_set_method_tail_call_callback(handle, flank_call);
    if (!strstr(options, "noexception"))
        mono_profiler_set_exception_clause_callback(handle, flank_clause);
}
#endif

void
register_counters(void)
{
    static int cores;
    cpu_set_t usable;
    cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 0;
    mono_counters_register("Usable cores", MONO_COUNTER_SYSTEM | MONO_COUNTER_CONSTANT, &cores);
    mono_counters_register("Slowest probe in ns", MONO_COUNTER_SYSTEM | MONO_COUNTER_MONOTONIC,
                           &slowest_probe);
}
