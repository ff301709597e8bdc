/* The record of what was wrong with a log: one entry for each kind. */
#ifndef INPUT_DAMAGE_H
#define INPUT_DAMAGE_H

#include <mprof/status.h>
#include <stdint.h>

typedef enum {
    DAMAGE_CUT,
    DAMAGE_GZIP,
    DAMAGE_UNREADABLE,
    DAMAGE_OVERSIZED_BUFFER,
    DAMAGE_BAD_EVENT,
    DAMAGE_MISSING_NAMES, /* from here on, no bytes are lost */
    DAMAGE_UNFINISHED_HEAPSHOT,
    DAMAGE_TIME_STEP,
    DAMAGE_KIND_COUNT
} damage_kind;

typedef struct {
    uint64_t offset, bytes, count;
    char cause[200];
} damage_entry;

typedef struct {
    damage_entry entries[DAMAGE_KIND_COUNT];
} damage_record;

/* Counts a case. The offset and cause of a kind's first case are kept. */
void damage_note(damage_record *record, damage_kind kind, uint64_t offset, uint64_t bytes,
                 const char *cause_format, ...) MPROF_PRINTF(5, 6);

const char *damage_kind_name(damage_kind kind);
/* One line on the entry, for g_free(). */
char *damage_describe(const damage_entry *entry);
/* The earliest entry, or NULL. Lost bytes go before missing names. */
const damage_entry *damage_first(const damage_record *record);

#endif
