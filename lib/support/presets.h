/* The presets of `record --for`, and the one wording of how to record what a log lacks. */
#ifndef SUPPORT_PRESETS_H
#define SUPPORT_PRESETS_H

typedef struct {
    const char *name, *options; /* the profiler's, with commas */
} preset;

extern const preset presets[]; /* the last name is NULL */

typedef struct {
    char command[128]; /* "record --for memory" */
    char text[256]; /* follows "record with": the whole command, and the options for other hosts */
} advice_text;

/* For options such as "alloc". Never a plain --profile=log, which listens on every interface. */
advice_text how_to_record(const char *options);

#endif
