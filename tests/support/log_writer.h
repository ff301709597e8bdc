/* Builds a log in memory, in any data version. It follows docs/mlpd-format.md
 * and shares no code with the decoder, so that each checks the other.
 *
 *     g_autoptr(log_writer) w = log_writer_new(17, 8);
 *     log_thread_begin(w, 0x7000, "Main");
 *     log_enter(w, "Demo:Main ()");
 *     log_wait(w, 500);
 *     log_new(w, "System.String", 0x10000, 32);
 *     log_leave(w, "Demo:Main ()");
 *     log_thread_end(w);
 *     GBytes *log = log_finish(w);
 *
 * Each event goes to the current thread's buffer, at the time w->now. One that
 * the data version does not have is left out. Numbers are in the terms of
 * version 17, and are translated for the older ones. */
#ifndef TESTS_SUPPORT_LOG_WRITER_H
#define TESTS_SUPPORT_LOG_WRITER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { LOG_OLDEST = 4, LOG_NEWEST = 17, LOG_BUFFER_HEADER_SIZE = 48, LOG_MAIN_THREAD = 0x7000 };

#define LOG_BUFFER_MAGIC "\001LPM"

typedef struct log_buffer log_buffer;

typedef struct log_writer {
    /* These may be changed at any time. */
    int64_t now;         /* ns; starts at 0, which is the reader's 0 too if an event has it */
    int64_t tick;        /* added to now after each event; starts at 0 */
    size_t buffer_limit; /* a buffer that has reached this is flushed before its next event */
    const char *options; /* for the header, until the first flush */

    /* Windows' clock, if the frequency is not 0: a counter that starts at this value. */
    uint64_t frequency, counter_start;
    /* WebAssembly's order: full buffers wait, and log_flush() writes the newest before them. */
    bool newest_first;

    /* These are only to be read. */
    unsigned version, pointer_size;
    uint64_t thread;
    uint64_t events; /* written so far */

    GByteArray *file, *waiting;
    GBytes *finished;
    log_buffer *buffer;
    GHashTable *buffers_by_thread;
    GPtrArray *buffers; /* in order of their threads' first use */
    GArray *frames;
    bool has_frames;
    GHashTable *methods, *types, *images;
    uint64_t image, next_address;
} log_writer;

/* The current thread starts as LOG_MAIN_THREAD. A version above 17 has the layout of 17. */
log_writer *log_writer_new(unsigned version, unsigned pointer_size);
void log_writer_free(log_writer *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(log_writer, log_writer_free)

/* Flushes every buffer. The writer owns the result, and takes no more events. */
GBytes *log_finish(log_writer *w);

void log_at(log_writer *w, int64_t time);
void log_wait(log_writer *w, int64_t nanoseconds);
/* Switches to a thread's buffer, without an event. */
void log_thread(log_writer *w, uint64_t id);
/* Appends the current thread's buffer, if it has events. Returns the file's size after it. */
size_t log_flush(log_writer *w);
size_t log_flush_all(log_writer *w);
/* Appends a buffer of length 0. */
void log_empty_buffer(log_writer *w);
/* Damage: bytes among the current buffer's events, or between the file's buffers. */
void log_raw(log_writer *w, const void *bytes, size_t size);
void log_junk(log_writer *w, const void *bytes, size_t size);

/* ---- By name. A name's first use writes the events that define it. ---- */

/* A method's address. Its code starts LOG_CODE_DISTANCE after that. */
enum { LOG_CODE_DISTANCE = 0x20000000 };
uint64_t log_method(log_writer *w, const char *name);
/* What an object of a class refers to: its vtable, or the class before version 15. */
uint64_t log_type(log_writer *w, const char *name);
/* Loads /app/NAME.dll. New classes belong to it from here on; before, to "app". */
uint64_t log_assembly(log_writer *w, const char *name);

/* Switches to a thread, starts it, and names it unless the name is NULL. */
void log_thread_begin(log_writer *w, uint64_t id, const char *name);
/* Ends the current thread and, as Mono does, flushes its buffer. */
void log_thread_end(log_writer *w);
void log_enter(log_writer *w, const char *method);
void log_leave(log_writer *w, const char *method);
void log_unwind(log_writer *w, const char *method);
/* Enter, wait, leave. */
void log_call(log_writer *w, const char *method, int64_t duration);
void log_new(log_writer *w, const char *type, uint64_t address, uint32_t size);
/* The next allocation, handle, throw, monitor event or sample gets these frames, outermost
 * first. The names end with NULL. */
void log_backtrace(log_writer *w, ...) G_GNUC_NULL_TERMINATED;
/* The events before and after a collection's moves, roots and heap shot. */
void log_pause_begin(log_writer *w, unsigned generation);
void log_pause_end(log_writer *w, unsigned generation);

/* ---- By address: one function for each event. ---- */

void log_frames(log_writer *w, const uint64_t *methods, size_t count);

typedef enum { LOG_LEAVE = 0x13, LOG_ENTER = 0x23, LOG_UNWIND = 0x33 } log_call_kind;
void log_call_event(log_writer *w, log_call_kind kind, uint64_t method);
void log_jit(log_writer *w, uint64_t method, uint64_t code, uint32_t size, const char *name);
void log_alloc(log_writer *w, uint64_t type, uint64_t address, uint32_t size);

/* Phases, clause kinds, monitor actions and sync kinds are the numbers of mprof/event.h. */
void log_gc(log_writer *w, unsigned phase, unsigned generation);
void log_gc_resize(log_writer *w, uint64_t bytes);
/* The addresses are old, new, old, new and so on. */
void log_moves(log_writer *w, const uint64_t *addresses, size_t pairs);
void log_move(log_writer *w, uint64_t from, uint64_t to);
void log_handle_created(log_writer *w, unsigned kind, uint32_t handle, uint64_t address);
void log_handle_destroyed(log_writer *w, unsigned kind, uint32_t handle);
void log_finalize_start(log_writer *w);
void log_finalize_end(log_writer *w);
void log_finalize_object_start(log_writer *w, uint64_t address);
void log_finalize_object_end(log_writer *w, uint64_t address);

typedef enum { LOG_NAME = 0x02, LOG_LOAD = 0x22, LOG_UNLOAD = 0x42 } log_action;
#define LOG_MODULE_GUID "01234567-89AB-CDEF-0123-456789ABCDEF"
void log_class_event(log_writer *w, log_action action, uint64_t id, uint64_t image,
                     const char *name);
void log_image_event(log_writer *w, log_action action, uint64_t id, const char *path);
void log_assembly_event(log_writer *w, log_action action, uint64_t id, uint64_t image,
                        const char *name);
/* The name is for LOG_NAME only. */
void log_domain_event(log_writer *w, log_action action, uint64_t id, const char *name);
void log_thread_event(log_writer *w, log_action action, uint64_t id, const char *name);
void log_context_event(log_writer *w, log_action action, uint64_t id, uint64_t domain);
void log_vtable(log_writer *w, uint64_t id, uint64_t domain, uint64_t class_address);

void log_throw(log_writer *w, uint64_t address);
void log_clause(log_writer *w, unsigned kind, unsigned index, uint64_t method, uint64_t address);
void log_monitor(log_writer *w, unsigned action, uint64_t address);

typedef struct log_reference {
    uint64_t offset, target;
} log_reference;

typedef struct log_root {
    uint64_t object;
    uint64_t slot;  /* from version 15 on */
    unsigned type;  /* before 15: 0 stack, 1 finalizer, 2 handle, 3 other, 4 miscellaneous */
    unsigned flags; /* before 15, but not in 13: 0x100 pinning, 0x200 weak, 0x400 interior */
} log_root;

void log_heap_start(log_writer *w);
void log_heap_end(log_writer *w);
void log_heap_object(log_writer *w, uint64_t type, uint64_t address, uint32_t size,
                     unsigned generation, const log_reference *references, size_t count);
void log_roots(log_writer *w, const log_root *roots, size_t count);
void log_root_register(log_writer *w, uint64_t start, uint64_t size, unsigned source, uint64_t key,
                       const char *name);
void log_root_unregister(log_writer *w, uint64_t start);

/* Goes to the current buffer, which in real logs is not the sampled thread's. */
void log_sample(log_writer *w, uint64_t thread, uint64_t instruction);
void log_symbol(log_writer *w, uint64_t address, uint64_t size, const char *name);
void log_binary(log_writer *w, uint64_t address, uint64_t offset, uint64_t size, const char *name);
/* The name is for type 5, a specific trampoline, only. */
void log_code_buffer(log_writer *w, unsigned type, uint64_t address, uint64_t size,
                     const char *name);

typedef struct log_counter {
    uint32_t index, type;
    /* Its description. The unit and variance are not yet shifted. */
    uint32_t section, unit, variance;
    const char *category, *name;
    /* Its value, by type, as the log stores it. */
    int64_t integer;
    double real;
    const char *text;
} log_counter;

void log_counter_descriptions(log_writer *w, const log_counter *counters, size_t count);
void log_counter_values(log_writer *w, const log_counter *counters, size_t count);

typedef enum {
    LOG_COVERAGE_ASSEMBLY = 0x09,  /* 3 texts, 3 numbers */
    LOG_COVERAGE_METHOD = 0x19,    /* 5, 3 */
    LOG_COVERAGE_STATEMENT = 0x29, /* 0, 5 */
    LOG_COVERAGE_CLASS = 0x39      /* 2, 3 */
} log_coverage_kind;
void log_coverage(log_writer *w, log_coverage_kind kind, const char *const *texts,
                  const uint64_t *numbers);

void log_sync_point(log_writer *w, unsigned kind);
void log_aot_id(log_writer *w, const char *id);

#endif
