/* Runs a program with our input and output, and passes signals on to it. */
#ifndef TOOLS_RECORD_CHILD_H
#define TOOLS_RECORD_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t process;
    int wait_status; /* once it has ended */
    sigset_t original_mask;
} child;

/* Holds signals back from now on, so that none ends us before we have tidied up. With
 * keeps_usr1, SIGUSR1 is not passed on: child_wait() reports it. */
void child_prepare(child *c, bool keeps_usr1);
/* 0, or an errno. */
int child_start(child *c, char *const *argv, char *const *environment);

typedef enum { CHILD_RUNNING, CHILD_GOT_USR1, CHILD_ENDED } child_state;
/* Returns at a signal or the program's end, and if brief also after a moment. */
child_state child_wait(child *c, bool brief);

/* Once there is nothing left to tidy up: signals end us again, but for those already sent. */
void child_release_signals(const child *c);
/* The program's exit status. If a signal ended it, the same signal ends us here. */
int child_pass_status(const child *c);

#endif
