/* The options that several commands share, and the whole set that one command takes. */
#ifndef TOOLS_OPTION_GROUPS_H
#define TOOLS_OPTION_GROUPS_H

#include "tools/command.h"

/* These have the keys that the library takes. */
extern const mprof_option filter_options[], frame_options[], reader_options[];

#define DEFAULT_MAX_MEMORY_TEXT "8G"
#define FORMAT_GROUP "Options of formats"

typedef struct {
    mprof_option option;
    const char *group; /* its heading in --help */
} listed_option;

/* An array of listed_option, with each key once. */
GArray *list_options(const command *c, const mprof_registry *registry);

/* The list may be NULL. Returns NULL if the key is not there. */
const mprof_option *find_option(const mprof_option *declared, const char *key);
/* An option's short form, or 0. */
char option_letter(const char *key);

#endif
