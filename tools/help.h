#ifndef TOOLS_HELP_H
#define TOOLS_HELP_H

#include "tools/command.h"

void print_command_help(const command *c, const mprof_registry *registry);
/* One entry of a list in two columns. */
void print_help_entry(const char *label, const char *explanation);
void print_option_help(const mprof_option *option, const char *explanation);
void print_heading(const char *heading);

/* The names of the formats that declare an option, with commas. Release it with g_free(). */
char *formats_with_option(const mprof_registry *registry, const char *key);

#endif
