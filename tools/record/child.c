#include "tools/record/child.h"

#include "tools/system.h"

#include <glib.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>

enum { BRIEF_WAIT_NS = 20000000 };

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

/* Handlers run only inside child_wait(), while the process is there. */
static volatile sig_atomic_t target, usr1_count;

static void
pass_on(int number, siginfo_t *origin, void *context G_GNUC_UNUSED)
{
    /* A terminal's keys signal the whole process group, so the program has those already. */
    bool from_keyboard = (number == SIGINT || number == SIGQUIT) && origin->si_code != SI_USER &&
                         origin->si_code != SI_QUEUE;
    if (!from_keyboard && target > 0)
        kill(target, number);
}

static void
wake_up(int number, siginfo_t *origin G_GNUC_UNUSED, void *context G_GNUC_UNUSED)
{
    usr1_count += number == SIGUSR1;
}

static void
handle(int number, void (*handler)(int, siginfo_t *, void *))
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_BLOCK, &only, NULL);
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

void
child_prepare(child *c, bool keeps_usr1)
{
    sigprocmask(SIG_BLOCK, NULL, &c->original_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_signals); i++)
        if (!is_ignored(passed_signals[i]))
            handle(passed_signals[i], pass_on);
    handle(SIGCHLD, wake_up);
    if (keeps_usr1)
        handle(SIGUSR1, wake_up);
}

int
child_start(child *c, char *const *argv, char *const *environment)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &c->original_mask);
    int failure = posix_spawn(&c->process, argv[0], NULL, &attributes, argv, environment);
    posix_spawnattr_destroy(&attributes);
    target = failure ? 0 : c->process;
    return failure;
}

child_state
child_wait(child *c, bool brief)
{
    if (waitpid(c->process, &c->wait_status, WNOHANG) != 0)
        return CHILD_ENDED;
    sigset_t mask = c->original_mask;
    sigdelset(&mask, SIGCHLD);
    usr1_count = 0;
    pselect(0, NULL, NULL, NULL, brief ? &(struct timespec){0, BRIEF_WAIT_NS} : NULL, &mask);
    return usr1_count ? CHILD_GOT_USR1 : CHILD_RUNNING;
}

void
child_release_signals(const child *c)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passed_signals); i++) {
        int number = passed_signals[i];
        if (signal(number, SIG_IGN) != SIG_IGN && number != SIGUSR1)
            (void)signal(number, SIG_DFL);
    }
    sigprocmask(SIG_SETMASK, &c->original_mask, NULL);
}

int
child_pass_status(const child *c)
{
    if (WIFSIGNALED(c->wait_status)) {
        /* A core file of ours could replace the program's. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        end_by_signal(WTERMSIG(c->wait_status));
    }
    return WEXITSTATUS(c->wait_status);
}
