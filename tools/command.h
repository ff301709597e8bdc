/* A command declares its options and operands. Parsing and --help both come from that. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include "tools/terminal/terminal.h"

#include <mprof/mprof.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mprof_pipeline, mprof_pipeline_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mprof_registry, mprof_registry_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mprof_table, mprof_table_free)

/* The options that a command takes beside its own. */
enum {
    TAKES_JSON = 1,
    TAKES_PLUGINS = 2,
    TAKES_FORMAT_OPTIONS = 4,
    TAKES_FILTERS = 8,
    TAKES_READER_OPTIONS = 16,
    TAKES_METHOD = 64, /* an operand before the log may name one */
    TAKES_PROGRAM = 32 /* the first operand ends the options, and any number may follow */
};

typedef struct arguments arguments;

typedef struct {
    const char *name;
    const char *summary;
    const char *synopsis; /* what follows the name */
    const char *description;
    const char *const *examples; /* what follows the name; NULL-terminated */
    const mprof_option *options; /* or NULL */
    unsigned takes;
    unsigned logs; /* how many operands it needs */
    int (*run)(const arguments *args);
} command;

struct arguments {
    const command *command;
    mprof_registry *registry; /* with the plug-ins that were named */
    const char **options;     /* "key=value" or "key", in order; NULL-terminated */
    const char **operands;    /* NULL-terminated */
};

extern const command convert_command, info_command, dump_command, formats_command, top_command,
    leaks_command, gc_command, slowest_command, diff_command, record_command;

/* Parses the words from the command's name on, and runs it. */
int command_run(const command *c, int argc, char **argv);

/* Complains, and points to --help. Returns STATUS_USAGE. */
int usage_error(const arguments *args, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The given options that are among the declared ones. The array is NULL-terminated, borrows
 * its strings, and has room for one more. Release it with g_free(). */
const char **select_options(const arguments *args, const mprof_option *declared);
bool has_option(const arguments *args, const char *key);

#endif
