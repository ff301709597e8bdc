#include "tools/interrupt.h"

#include "tools/terminal/terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static _Atomic(mprof_reader *) cancellable;
static atomic_int caught;

void
end_by_signal(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    (void)signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
    _exit(128 + number);
}

bool
is_ignored(int number)
{
    struct sigaction current;
    return sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_IGN;
}

bool
interrupted(void)
{
    return caught != 0;
}

void
end_if_interrupted(void)
{
    static const char message[] = PROGRAM ": interrupted\n";
    if (!caught)
        return;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    end_by_signal(caught);
}

static void
on_interrupt(int number)
{
    mprof_reader *reader = cancellable;
    caught = number;
    if (reader)
        mprof_reader_cancel(reader);
    else
        end_if_interrupted();
}

void
watch_for_interrupts(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    /* Without SA_RESTART, so that a read from a silent pipe returns. */
    struct sigaction action = {.sa_handler = on_interrupt};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        if (!is_ignored(interrupts[i]))
            sigaction(interrupts[i], &action, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void
cancel_on_interrupt(mprof_reader *reader)
{
    cancellable = reader;
}
