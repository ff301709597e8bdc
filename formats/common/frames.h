/* The frames that an output names: numbered in order of first use, and escaped once. */
#ifndef FORMATS_COMMON_FRAMES_H
#define FORMATS_COMMON_FRAMES_H

#include "lib/support/string_pool.h"
#include "lib/support/text.h"

#include <mprof/source.h>

/* Makes a name inert in one format. The result is released with g_free(). */
typedef char *(*name_escaper)(const char *name);

/* A method or a thread. */
typedef struct {
    uint32_t number; /* from 0 */
    uint32_t method; /* 0 for a thread */
    size_t name_length;
    const char *name;
    const char *module; /* NULL if unknown */
} frame;

typedef struct {
    const mprof_log *log;
    budget *memory; /* the log's */
    name_escaper escape;
    string_pool names;
    size_t first_thread; /* in known, which has the methods first */
    frame **known;
    frame *frames; /* by number; they never move */
    uint32_t count;
} frame_table;

/* The log must be complete. False if there is no memory. */
bool frame_table_init(frame_table *table, const mprof_log *log, name_escaper escape);
void frame_table_clear(frame_table *table);

/* Method 0, which is that of a thread's empty path, is "[no stack]". */
const frame *frame_of_method(frame_table *table, uint32_t method);
/* A path's last method, or for an empty path its thread, as "[Thread 3: worker]". */
const frame *frame_of_path(frame_table *table, const mprof_path *path);

/* NULL unless the frame has a source file. The first call reads the assemblies. */
const mprof_definition *frame_source(const frame_table *table, const frame *f);

static inline void
text_frame(text *out, const frame *f)
{
    text_bytes(out, f->name, f->name_length);
}

/* "Thread 3: worker", "Thread 4" or "Unknown thread". Release it with g_free(). */
char *thread_title(const mprof_log *log, uint32_t thread);

/* Like escape_line(), and also writes as \xNN the ASCII characters that are special anywhere,
 * and those that are special at a name's start. */
char *escape_characters(const char *name, const char *anywhere, const char *at_start);
/* A quoted JSON string. */
char *escape_json(const char *name);

#endif
