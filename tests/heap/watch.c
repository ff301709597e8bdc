#include "tests/heap/watch.h"

#include "tests/support/check.h"

/* An emitter has no user data, and the tests run one at a time. */
static pause_watcher current_watcher;
static void *current_user;

static mprof_status
show_pause(mprof_job *job, const mprof_pause *pause)
{
    current_watcher(current_user, job, pause);
    return MPROF_OK;
}

void
watch_pauses(GBytes *log, pause_watcher watcher, void *user)
{
    const mprof_emitter emitter = {.abi = MPROF_EMITTER_ABI,
                                   .size = sizeof emitter,
                                   .name = "watch",
                                   .needs = MPROF_NEED_HEAP,
                                   .pause = show_pause};
    current_watcher = watcher;
    current_user = user;
    g_autoptr(test_run) run = RUN(log, .emitter = &emitter, .reader = OPTIONS("jobs=2"));
    current_user = NULL;
    assert_ran(run);
}
