/* The methods, types and assemblies of a log, and the addresses that mean them. */
#ifndef MODEL_SYMBOLS_H
#define MODEL_SYMBOLS_H

#include "lib/model/assemblies.h"
#include "lib/model/code_map.h"
#include "lib/support/likely.h"

enum {
    MARKER_NATIVE,
    MARKER_WAITING,
    MARKER_CALLERS_LOST,
    MARKER_CALLERS_CUT,
    MARKER_CALLEES_CUT,
    MARKER_COUNT
};

typedef enum { ADDRESS_OF_METHOD, ADDRESS_OF_CLASS, ADDRESS_OF_VTABLE, ADDRESS_SORTS } address_sort;

/* An address that was used before it had a name. */
typedef struct {
    address_sort sort;
    uint32_t id;
    uint64_t address;
    int64_t time;
    uint64_t offset;
} placeholder;

enum { RECENT_SLOTS = 4096 };

typedef struct {
    uint64_t address;
    uint32_t type; /* 0 in an empty slot */
} recent_type;

typedef struct {
    budget *budget;
    bool objects_name_vtables;
    uint64_t offset;                 /* of the buffer being read */
    uint64_t max_frames, call_depth; /* at which Mono cut backtraces and calls */
    bool reaches_call_depth;
    bool passes_call_depth; /* the program changed it, or the log does not give it */

    VECTOR(mprof_method) methods;
    VECTOR(mprof_type) types;
    VECTOR(uint32_t) same_method, same_type; /* the id that a placeholder turned out to be; or 0 */
    uint32_t markers[MARKER_COUNT];
    uint32_t string_type;
    string_table method_names, type_names;
    assemblies assemblies;

    /* A vtable is bound to a number for its class's address, since the class may come later. */
    bindings bound[ADDRESS_SORTS];
    intmap class_numbers;
    VECTOR(uint64_t) class_addresses;
    int64_t last_vtable_time, vtables_constant_after; /* as far as the first pass has come */
    intmap unnamed[ADDRESS_SORTS];
    VECTOR(placeholder) placeholders;

    /* Direct-mapped, in front of the bindings. A type is here only while no address is reused. */
    recent_type recent_types[RECENT_SLOTS];

    code_map code;
    intmap sampled; /* instructions, to one more than the method that the first pass found */

    /* After symbols_finalize(): */
    bool is_final; /* no pass may add a name */
    bool calls_are_stale, samples_are_stale,
        types_are_stale; /* a later pass would give other ids */
    uint64_t missing_names, first_missing_offset;
} symbols;

/* The struct starts zeroed. */
void symbols_init(symbols *s, budget *b, bool objects_name_vtables);
void symbols_clear(symbols *s);
/* Takes the profiler's options, or NULL. */
void symbols_read_limits(symbols *s, const char *options);

/* Takes the first pass's jit and metadata events. */
void symbols_define(symbols *s, const mprof_event *event);
/* Ends the first pass: names what was used early, and links methods to assemblies. */
void symbols_finalize(symbols *s);

/* The type of a vtable, or of a class in older versions; 0 if it has no name yet. */
uint32_t symbols_find_type(const symbols *s, uint64_t address, int64_t time);
/* The method whose code holds the instruction, or 0. */
uint32_t symbols_method_at(symbols *s, uint64_t instruction, int64_t time);
/* The first pass must ask for each marker that a later one can need. */
uint32_t symbols_marker(symbols *s, unsigned marker);

/* These give a placeholder for an address without a name, or 0 if none can be added. */
uint32_t symbols_unusual_type(symbols *s, uint64_t address, int64_t time);
uint32_t symbols_method(symbols *s, uint64_t address, int64_t time);

static inline size_t
recent_slot(uint64_t address)
{
    return (size_t)(address * 0x9e3779b97f4a7c15U >> 52);
}

static inline uint32_t
symbols_type(symbols *s, uint64_t address, int64_t time)
{
    const recent_type *recent = &s->recent_types[recent_slot(address)];
    return LIKELY(recent->address == address && recent->type)
               ? recent->type
               : symbols_unusual_type(s, address, time);
}

static inline uint32_t
symbols_final_method(const symbols *s, uint32_t id)
{
    return id < s->same_method.count && s->same_method.items[id] ? s->same_method.items[id] : id;
}

static inline uint32_t
symbols_final_type(const symbols *s, uint32_t id)
{
    return id < s->same_type.count && s->same_type.items[id] ? s->same_type.items[id] : id;
}

#endif
