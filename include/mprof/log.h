/* What is known of a log: its totals, and the names behind the ids.
 *
 * An mprof_log belongs to its reader. It is complete once the log has been read
 * through, which a reader in time order does before its first batch. Until
 * then, a pointer from here lasts until the next batch, a name can still be a
 * placeholder, and two ids can turn out to have one name. From then on, paths
 * alone are added and can move. Names are valid UTF-8, but may hold any
 * character: escape them for what you write. */
#ifndef MPROF_LOG_H
#define MPROF_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mprof_log mprof_log;

/* All the damage of one kind. */
typedef struct mprof_damage {
    /* "cut", "gzip", "unreadable", "oversized_buffer", "bad_event",
     * "missing_names", "unfinished_heapshot" or "time_step". */
    const char *kind;
    const char *cause; /* a sentence about the first case */
    uint64_t offset;   /* of the first case, in the uncompressed log */
    uint64_t bytes;    /* lost in all cases, as far as they can be counted */
    uint64_t count;
} mprof_damage;

typedef struct mprof_heapshot_totals {
    int64_t time;
    uint64_t objects, bytes, references;
    uint32_t in_window; /* 0 if a pipeline's "from" or "to" leaves it out */
    /* Mono took it as it shut down, when what Main() held may be gone. Always 0 where
     * clean_shutdown is -1. */
    uint32_t at_shutdown;
    /* It counts unless shots are asked for by number: it is in the window, and not at shutdown.
     * If there is no such shot, the window's first one at shutdown stands in. */
    uint32_t usable;
    uint32_t reserved[1];
} mprof_heapshot_totals;

typedef struct mprof_kind_totals {
    uint64_t events, bytes;
} mprof_kind_totals;

/* The log as it is: no filter applies, and no frame is left out. */
typedef struct mprof_summary {
    /* From the header, and so known as soon as the reader is open. */
    uint32_t data_version, profiler_major, profiler_minor, pointer_size, process_id;
    uint64_t start_unix_ms;
    const char *options, *architecture, *system; /* NULL before data version 13 */
    bool compressed;

    bool complete;      /* no byte was cut off or skipped */
    int clean_shutdown; /* 1, 0, or -1 where the log has no thread starts to judge by */
    int64_t first_time, last_time;
    uint64_t bytes; /* uncompressed */
    uint64_t buffers, events;
    uint64_t calls, allocations, allocated_bytes, moves, samples, exceptions_thrown;
    uint64_t lock_contentions;
    uint64_t minor_collections, major_collections; /* that started */

    size_t kind_count;
    const mprof_kind_totals *kinds; /* by mprof_event_kind */
    size_t heapshot_count;
    const mprof_heapshot_totals *heapshots; /* the whole ones; shot N is at N - 1 */
    size_t damage_count;
    const mprof_damage *damage;

    /* The highest id of each sort. */
    uint32_t methods, types, assemblies, threads, paths;

    /* Repairs of the shadow stacks, counted only when stacks are kept. */
    uint64_t leaves_without_enter, enters_without_leave, frames_still_open;

    uint32_t methods_in_assemblies; /* that have a candidate and are no wrappers */
    uint32_t keeps_few_frames;      /* 1 if a pipeline's "include" or "mine" chooses the frames */
} mprof_summary;

enum {
    MPROF_METHOD_UNNAMED = 1, /* the name is a placeholder with the address */
    MPROF_METHOD_WRAPPER = 2, /* made by the runtime, dynamic methods included */
    MPROF_METHOD_HIDDEN = 4,  /* an allocator or runtime-invoke wrapper: see "all-frames" */
    MPROF_METHOD_WAITS = 8,   /* blocks its thread: a lock, sleep, join or wait */
    /* Not a method, and never entered. "[native]" or "[waiting]" ends the path of a sample
     * outside managed code. "[callers lost]" starts every path of a thread after a gap, and
     * "[callers cut]" that of a backtrace which had no room for the outermost frames.
     * "[callees cut]" ends that of a cost in or below a call at the profiler's calldepth. */
    MPROF_METHOD_MARKER = 16
};

/* Methods of one name are one method. */
typedef struct mprof_method {
    const char *name; /* as logged: "(wrapper alloc) Demo.Box`1<int>:Put<T> (int,string)" */
    /* Its parts. What a name lacks is empty. */
    const char *wrapper;    /* "alloc" */
    const char *type_name;  /* "Demo.Box`1<int>" */
    const char *member;     /* "Put<T>" */
    const char *parameters; /* "int,string" */
    uint32_t flags;
    uint32_t code_size; /* 0 if unknown */
    uint32_t assembly;  /* 0 unless there is exactly one candidate */
    uint32_t candidate_count;
    const uint32_t *candidates; /* the assemblies that loaded a class of that name */
} mprof_method;

/* Classes of one name are one type. */
typedef struct mprof_type {
    const char *name;
    uint32_t assembly; /* 0 if unknown or ambiguous */
} mprof_type;

/* Images of one file name and one GUID are one assembly, so two can share a name. Before data
 * version 16 the log has no GUIDs. */
typedef struct mprof_assembly {
    const char *name;   /* "mscorlib" */
    const char *module; /* "mscorlib.dll" */
    const char *path;
} mprof_assembly;

/* One life of a thread: the system reuses ids at once. */
typedef struct mprof_thread {
    const char *name; /* NULL if it has none */
    /* From 1, in order of starting time, with the profiler's own last. This is
     * the number to show. It is 0 until the log is complete. */
    uint32_t number;
    uint32_t root; /* its empty path */
    uint64_t system_id;
    int64_t first_time, last_time;
    bool of_profiler;
} mprof_thread;

/* A node in the trie of call paths. Each thread has a root, of depth 0 and
 * method 0. A parent's id is lower than its children's. Path 0 is a root too,
 * of no thread: it stands for an origin that the log does not record. */
typedef struct mprof_path {
    uint32_t parent, method, depth, thread;
} mprof_path;

/* These never return NULL: an id that is 0 or too high gives an "unknown" entry. */
const mprof_summary *mprof_log_summary(const mprof_log *log);
const mprof_method *mprof_log_method(const mprof_log *log, uint32_t id);
const mprof_type *mprof_log_type(const mprof_log *log, uint32_t id);
const mprof_assembly *mprof_log_assembly(const mprof_log *log, uint32_t id);
const mprof_thread *mprof_log_thread(const mprof_log *log, uint32_t id);
const mprof_path *mprof_log_path(const mprof_log *log, uint32_t id);

#ifdef __cplusplus
}
#endif

#endif
