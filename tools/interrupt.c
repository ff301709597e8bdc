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

static bool
is_among(int number, const int *signals)
{
    while (*signals && *signals != number)
        signals++;
    return *signals;
}

static void
on_interrupt(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    /* After a fault of our own there is no going on. kill() gives no positive code. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, 0};
    if (is_among(number, faults) && info->si_code > 0)
        end_by_signal(number);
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
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP,  SIGTTIN,
                                   SIGTTOU, SIGURG,  SIGWINCH, 0};
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    /* Without SA_RESTART, so that a read from a silent pipe returns. */
    struct sigaction action = {.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO}, current;
    sigfillset(&action.sa_mask);
    for (int number = 1; number < NSIG; number++)
        if (!is_among(number, harmless) && sigaction(number, NULL, &current) == 0 &&
            current.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
}

void
cancel_on_interrupt(mprof_reader *reader)
{
    cancellable = reader;
}
