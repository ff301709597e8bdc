#ifndef TOOLS_COMMANDS_EVENT_PRINT_H
#define TOOLS_COMMANDS_EVENT_PRINT_H

#include <mprof/event.h>
#include <mprof/log.h>

/* One line: a JSON object, or "TIME THREAD KIND key=value...", with the values as in JSON. */
void print_event(const mprof_event *event, const mprof_log *names, bool as_json);

#endif
