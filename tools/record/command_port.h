/* The TCP port on which Mono's profiler takes commands. */
#ifndef TOOLS_RECORD_COMMAND_PORT_H
#define TOOLS_RECORD_COMMAND_PORT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The wanted port if nothing else has it, or for 0 any free one. 0 with errno set if not. */
uint16_t find_free_port(uint16_t wanted);
/* Whether Linux's /proc shows that the process holds a socket that listens on the port. */
bool listens_on(pid_t process, uint16_t port);
/* Sends the command to the loopback address. False with errno set if it cannot. */
bool request_heapshot(uint16_t port);

#endif
