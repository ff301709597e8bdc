/* The fields of each kind of event, for dump. */
#ifndef TOOLS_COMMANDS_EVENT_FIELDS_H
#define TOOLS_COMMANDS_EVENT_FIELDS_H

#include <stddef.h>

typedef enum {
    FIELD_U32,
    FIELD_U64,
    FIELD_I64,
    FIELD_DOUBLE,
    FIELD_ADDRESS,
    FIELD_TEXT,       /* left out if NULL */
    FIELD_GENERATION, /* an int32_t, left out if negative */
    FIELD_ROOT_KIND,  /* a uint32_t, left out if unknown */
    FIELD_METHOD,     /* an id */
    FIELD_TYPE        /* an id */
} field_type;

/* A list of these ends with a NULL key. */
typedef struct {
    const char *key;
    field_type type;
    size_t offset;
    const char *const *names; /* of a uint32_t's values from 0, NULL-terminated; or NULL */
} field;

typedef enum {
    LIST_NONE,
    LIST_FRAMES,
    LIST_NAMED_FIELDS, /* mprof_field */
    LIST_RECORDS
} list_type;

typedef struct {
    const field *fields; /* or NULL */
    list_type list;
    /* For LIST_RECORDS: */
    const char *list_key;
    const field *record_fields;
    size_t record_size;
} event_layout;

const event_layout *event_layout_of(unsigned kind);

#endif
