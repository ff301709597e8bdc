/* One event of a log, with the same fields for every data version.
 *
 * Methods, types, threads and call paths are dense ids from 1, which log.h
 * names. Id 0 means unknown. Times are nanoseconds from the log's beginning,
 * and can be negative. Every pointer is borrowed with the event. Strings in
 * events are the log's own bytes, which need not be valid UTF-8. */
#ifndef MPROF_EVENT_H
#define MPROF_EVENT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The comment names the members that a kind fills. Skip kinds you don't know. */
typedef enum mprof_event_kind {
    MPROF_EVENT_ENTER,                 /* call */
    MPROF_EVENT_LEAVE,                 /* call */
    MPROF_EVENT_EXCEPTION_LEAVE,       /* call; with stacks, an MPROF_EVENT_LEAVE instead */
    MPROF_EVENT_JIT,                   /* jit */
    MPROF_EVENT_ALLOCATION,            /* allocation, frames */
    MPROF_EVENT_GC,                    /* gc */
    MPROF_EVENT_GC_RESIZE,             /* gc_resize */
    MPROF_EVENT_GC_MOVES,              /* moves */
    MPROF_EVENT_HANDLE_CREATED,        /* handle, frames */
    MPROF_EVENT_HANDLE_DESTROYED,      /* handle, frames */
    MPROF_EVENT_FINALIZE_START,        /* nothing */
    MPROF_EVENT_FINALIZE_END,          /* nothing */
    MPROF_EVENT_FINALIZE_OBJECT_START, /* finalize */
    MPROF_EVENT_FINALIZE_OBJECT_END,   /* finalize */
    MPROF_EVENT_CLASS_LOAD,            /* metadata */
    MPROF_EVENT_CLASS_UNLOAD,          /* metadata */
    MPROF_EVENT_IMAGE_LOAD,            /* metadata */
    MPROF_EVENT_IMAGE_UNLOAD,          /* metadata */
    MPROF_EVENT_ASSEMBLY_LOAD,         /* metadata */
    MPROF_EVENT_ASSEMBLY_UNLOAD,       /* metadata */
    MPROF_EVENT_DOMAIN_LOAD,           /* metadata */
    MPROF_EVENT_DOMAIN_UNLOAD,         /* metadata */
    MPROF_EVENT_DOMAIN_NAME,           /* metadata */
    MPROF_EVENT_THREAD_START,          /* metadata */
    MPROF_EVENT_THREAD_END,            /* metadata */
    MPROF_EVENT_THREAD_NAME,           /* metadata */
    MPROF_EVENT_CONTEXT_LOAD,          /* metadata */
    MPROF_EVENT_CONTEXT_UNLOAD,        /* metadata */
    MPROF_EVENT_VTABLE_LOAD,           /* metadata */
    MPROF_EVENT_THROW,                 /* exception, frames */
    MPROF_EVENT_CLAUSE,                /* exception */
    MPROF_EVENT_MONITOR,               /* monitor, frames */
    MPROF_EVENT_HEAP_START,            /* nothing */
    MPROF_EVENT_HEAP_END,              /* nothing */
    MPROF_EVENT_HEAP_OBJECT,           /* heap_object, references */
    MPROF_EVENT_HEAP_ROOTS,            /* roots */
    MPROF_EVENT_ROOT_REGISTER,         /* root_range */
    MPROF_EVENT_ROOT_UNREGISTER,       /* root_range.start */
    MPROF_EVENT_SAMPLE,                /* sample, frames; thread is the sampled one */
    MPROF_EVENT_SYMBOL,                /* code */
    MPROF_EVENT_BINARY,                /* code */
    MPROF_EVENT_CODE_BUFFER,           /* code */
    MPROF_EVENT_COUNTER_DESCRIPTIONS,  /* counters */
    MPROF_EVENT_COUNTER_VALUES,        /* counters */
    MPROF_EVENT_COVERAGE_ASSEMBLY,     /* fields */
    MPROF_EVENT_COVERAGE_METHOD,       /* fields */
    MPROF_EVENT_COVERAGE_STATEMENT,    /* fields */
    MPROF_EVENT_COVERAGE_CLASS,        /* fields */
    MPROF_EVENT_SYNC_POINT,            /* sync */
    MPROF_EVENT_AOT_ID,                /* metadata.name */
    /* The library makes the rest. They are not counted as the log's events. */
    MPROF_EVENT_GAP, /* nothing: damage may have cost this thread events just before here */
    /* These two come only with stacks, and have call.duration, which ends at their time. */
    MPROF_EVENT_WAIT, /* the thread was blocked in a call */
    MPROF_EVENT_BUSY  /* the thread was in its outermost call, even a hidden one */
} mprof_event_kind;

enum {
    MPROF_EVENT_HAS_BACKTRACE = 1, /* the log gave frames, though perhaps 0 of them */
    MPROF_EVENT_UNWOUND = 2,       /* a leave by exception */
    MPROF_EVENT_REPAIRED = 4,      /* a leave that the log lacks, proved by an outer one or a gap */
    MPROF_EVENT_STILL_OPEN = 8     /* a leave that the log lacks, at its thread's last moment */
};

typedef enum mprof_gc_phase {
    MPROF_GC_START,
    MPROF_GC_MARK_START,
    MPROF_GC_MARK_END,
    MPROF_GC_RECLAIM_START,
    MPROF_GC_RECLAIM_END,
    MPROF_GC_END,
    MPROF_GC_PRE_STOP_WORLD,
    MPROF_GC_POST_STOP_WORLD,
    MPROF_GC_PRE_START_WORLD,
    MPROF_GC_POST_START_WORLD,
    MPROF_GC_PRE_STOP_WORLD_LOCKED,
    MPROF_GC_POST_START_WORLD_UNLOCKED
} mprof_gc_phase;

enum { MPROF_CLAUSE_CATCH, MPROF_CLAUSE_FILTER, MPROF_CLAUSE_FINALLY, MPROF_CLAUSE_FAULT = 4 };
enum { MPROF_MONITOR_CONTENTION = 1, MPROF_MONITOR_ACQUIRED, MPROF_MONITOR_FAILED };
enum { MPROF_SYNC_PERIODIC, MPROF_SYNC_WORLD_STOP, MPROF_SYNC_WORLD_START };

/* Where an object lives. Events have one only when the heap model runs. */
typedef enum mprof_space {
    MPROF_SPACE_UNKNOWN,
    MPROF_SPACE_NURSERY,
    MPROF_SPACE_MAJOR,
    MPROF_SPACE_LARGE
} mprof_space;

/* What holds a root. The first seventeen are Mono's own numbers. */
typedef enum mprof_root_kind {
    MPROF_ROOT_EXTERNAL,
    MPROF_ROOT_STACK,
    MPROF_ROOT_FINALIZER_QUEUE,
    MPROF_ROOT_STATIC,
    MPROF_ROOT_THREAD_STATIC,
    MPROF_ROOT_CONTEXT_STATIC,
    MPROF_ROOT_GC_HANDLE,
    MPROF_ROOT_JIT,
    MPROF_ROOT_THREADING,
    MPROF_ROOT_DOMAIN,
    MPROF_ROOT_REFLECTION,
    MPROF_ROOT_MARSHALLING,
    MPROF_ROOT_THREAD_POOL,
    MPROF_ROOT_DEBUGGER,
    MPROF_ROOT_HANDLE_STACK,
    MPROF_ROOT_EPHEMERON,
    MPROF_ROOT_TOGGLE_REFERENCE,
    MPROF_ROOT_UNKNOWN = 255
} mprof_root_kind;

enum { MPROF_ROOT_PINS = 1, MPROF_ROOT_WEAK = 2, MPROF_ROOT_INTERIOR = 4 };

typedef struct mprof_logged_move {
    uint64_t from, to;
} mprof_logged_move;

typedef struct mprof_logged_reference {
    uint64_t offset; /* of the field, in its object */
    uint64_t target;
} mprof_logged_reference;

typedef struct mprof_logged_root {
    uint64_t object;
    uint64_t slot;  /* where the reference is stored; 0 before data version 15 */
    uint32_t kind;  /* mprof_root_kind; from version 15 on unknown here, as the slot tells it */
    uint32_t flags; /* MPROF_ROOT_PINS and so on */
} mprof_logged_root;

enum { MPROF_UNIT_RAW, MPROF_UNIT_BYTES, MPROF_UNIT_100_NS, MPROF_UNIT_COUNT, MPROF_UNIT_FRACTION };

/* A counter's description, or one of its values with the description filled in. */
typedef struct mprof_counter {
    const char *name;              /* NULL if it was never described */
    const char *category;          /* of a performance counter, or NULL */
    const char *text;              /* the value of a string counter, or NULL */
    double value;                  /* the value itself, where the log has only a change */
    int64_t logged;                /* an integer as the log has it */
    uint32_t index, section, type; /* the runtime's numbers */
    uint32_t unit;                 /* MPROF_UNIT_RAW and so on */
    uint32_t variance;             /* 1 monotonic, 2 constant, 4 variable, 0 unknown */
} mprof_counter;

typedef struct mprof_field {
    const char *key;
    const char *text; /* NULL for a number */
    uint64_t number;
} mprof_field;

typedef struct mprof_call_event {
    int64_t duration; /* with stacks: never negative, and 0 for an enter */
    uint32_t method;
} mprof_call_event;

typedef struct mprof_jit_event {
    uint64_t address; /* the runtime's pointer to the method */
    uint64_t code_address;
    const char *name;
    uint32_t code_size;
    uint32_t method;
} mprof_jit_event;

typedef struct mprof_allocation_event {
    uint64_t address;
    uint64_t type_address; /* a vtable, or a class before data version 15 */
    uint32_t size;
    uint32_t type;
    uint32_t space; /* mprof_space */
} mprof_allocation_event;

typedef struct mprof_gc_event {
    uint32_t phase;      /* mprof_gc_phase */
    uint32_t generation; /* 0 nursery, 1 major; reliable only at start and end */
} mprof_gc_event;

typedef struct mprof_gc_resize_event {
    uint64_t bytes;
} mprof_gc_resize_event;

typedef struct mprof_handle_event {
    uint64_t address; /* 0 when destroyed */
    uint32_t handle;
    uint32_t kind;  /* 0 weak, 1 weak with resurrection, 2 normal, 3 pinned */
    uint32_t space; /* mprof_space; known only for a live, reported object */
} mprof_handle_event;

typedef struct mprof_finalize_event {
    uint64_t address;
    uint32_t size;  /* with the space */
    uint32_t space; /* mprof_space; known only for a live, reported object */
} mprof_finalize_event;

typedef struct mprof_metadata_event {
    uint64_t id;            /* the runtime's pointer or number */
    uint64_t owner;         /* a class's or assembly's image; a context's or vtable's domain */
    uint64_t class_address; /* of a vtable */
    const char *name;       /* or NULL; an image load's module GUID is fields[0] */
} mprof_metadata_event;

typedef struct mprof_exception_event {
    uint64_t address;        /* of the exception; unreliable in a finally clause */
    uint64_t method_address; /* of a clause */
    uint32_t type;           /* of a thrown object, when the heap model knows it */
    uint32_t method, clause_kind, clause_index;
} mprof_exception_event;

typedef struct mprof_monitor_event {
    uint64_t address;
    /* With stacks, when acquired or failed: the time since the contention, whose
     * path the event then has. -1 if no contention was logged. */
    int64_t waited;
    uint32_t action; /* MPROF_MONITOR_CONTENTION and so on */
    uint32_t type;   /* of the locked object, when the heap model knows it */
} mprof_monitor_event;

typedef struct mprof_heap_object_event {
    uint64_t address;
    uint64_t type_address;
    uint32_t size; /* 0 continues the previous object's references */
    uint32_t type;
    int32_t generation; /* -1 before data version 16 */
} mprof_heap_object_event;

typedef struct mprof_root_range_event {
    uint64_t start;
    uint64_t key; /* a static's vtable, a stack's thread id */
    const char *name;
    uint32_t size;
    uint32_t kind; /* mprof_root_kind */
} mprof_root_range_event;

typedef struct mprof_sample_event {
    uint64_t thread_id;   /* the system's; 0 if not recorded */
    uint64_t instruction; /* 0 if not recorded */
} mprof_sample_event;

typedef struct mprof_code_event {
    uint64_t address, size;
    uint64_t detail;  /* a binary's file offset; a code buffer's type, as in version 14 */
    const char *name; /* or NULL */
} mprof_code_event;

typedef struct mprof_sync_event {
    uint32_t kind; /* MPROF_SYNC_PERIODIC and so on */
} mprof_sync_event;

/* 64 bytes on every platform. Members that a kind does not use hold anything. */
typedef struct mprof_event {
    uint16_t kind;  /* mprof_event_kind */
    uint16_t flags; /* MPROF_EVENT_HAS_BACKTRACE and so on */
    uint32_t thread;
    int64_t time;
    /* With stacks: the event's backtrace, or else its thread's open calls. An
     * enter's and a leave's path ends in their own method. Without stacks, 0. */
    uint32_t path;
    uint32_t count; /* of the list below */
    union {
        const uint32_t *frames; /* method ids as logged, outermost first */
        const mprof_logged_move *moves;
        const mprof_logged_reference *references;
        const mprof_logged_root *roots;
        const mprof_counter *counters;
        const mprof_field *fields;
        uint64_t reserved_list;
    };
    union {
        mprof_call_event call;
        mprof_jit_event jit;
        mprof_allocation_event allocation;
        mprof_gc_event gc;
        mprof_gc_resize_event gc_resize;
        mprof_handle_event handle;
        mprof_finalize_event finalize;
        mprof_metadata_event metadata;
        mprof_exception_event exception;
        mprof_monitor_event monitor;
        mprof_heap_object_event heap_object;
        mprof_root_range_event root_range;
        mprof_sample_event sample;
        mprof_code_event code;
        mprof_sync_event sync;
        uint64_t reserved[4];
    };
} mprof_event;

/* A kind's name, such as "gc_moves". NULL past the last kind. */
const char *mprof_event_kind_name(unsigned kind);

#ifdef __cplusplus
}
#endif

#endif
