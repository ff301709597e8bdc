/* Lets a pipe be read twice, by keeping what was read in an unlinked temporary file. */
#ifndef TOOLS_COMMANDS_REPLAY_H
#define TOOLS_COMMANDS_REPLAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Start with all zeros. */
typedef struct {
    int fd;
    FILE *copy;
    uint64_t room;
} replay;

/* Whether a log's path leads to something that cannot be opened a second time. */
bool needs_replay(const char *path);
/* The copy may grow to that many bytes. False with errno set on failure. */
bool replay_open(replay *r, const char *path, uint64_t limit);
void replay_clear(replay *r);

/* These are mprof_read_functions. The second starts at replay_rewind(). */
ptrdiff_t replay_read_first(void *user, void *buffer, size_t size);
ptrdiff_t replay_read_again(void *user, void *buffer, size_t size);
bool replay_rewind(replay *r);

#endif
