/* system.h for Linux, macOS and their kin. */
#include "tools/system.h"

#include "tools/terminal/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static _Atomic(mprof_reader *) cancellable;
static atomic_int caught;
atomic_bool interrupted;

void
system_start(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
}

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
    interrupted = true;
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

bool
is_terminal(int fd)
{
    return isatty(fd);
}

size_t
terminal_width(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

bool
is_background_job(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void
set_style(text *output, style look)
{
    static const int codes[] = {[STYLE_BOLD] = 1, [STYLE_FAINT] = 2, [STYLE_RED] = 31};
    text_printf(output, "\033[%dm", codes[look]);
}

void
rewrite_error_line(const char *line)
{
    (void)fprintf(stderr, "\r%s\033[K", line);
}

char *
shell_word(const char *word)
{
    bool plain = *word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+,-./:=_")];
    return plain ? g_strdup(word) : g_shell_quote(word);
}

char *
fold_file_name(const char *name)
{
    return g_strdup(name);
}
