/* An output format, and the registry that finds one by name or extension. */
#ifndef MPROF_EMITTER_H
#define MPROF_EMITTER_H

#include <mprof/heap.h>
#include <mprof/profile.h>
#include <mprof/reader.h>
#include <mprof/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if emitters must be built again. */
#define MPROF_EMITTER_ABI 1

/* What no emitter needs costs nothing. A need that this release lacks is MPROF_ERROR_VERSION. */
enum {
    /* Events in time order, and a complete log from begin() on. Without it, only each thread's
     * own events are in order, and the log is complete only in finish(). */
    MPROF_NEED_TIME_ORDER = 1,
    MPROF_NEED_HEAP = 2,          /* job->heap and pause(); implies time order */
    MPROF_NEED_PROFILE = 4,       /* job->profile; each of the following implies it */
    MPROF_NEED_TYPED_COSTS = 8,   /* the types in profile->typed */
    MPROF_NEED_LIVE = 16,         /* the live metrics; with heap shots, object types too */
    MPROF_NEED_OBJECT_TYPES = 32, /* the types of exceptions and locks */
    MPROF_NEED_LEAKS = 64,        /* the "leaks" analysis */
    /* The opposites of needs, which make a run faster: events() ignores these, and may be spared
     * any of them. */
    MPROF_NEED_NO_LEAVES = 128, /* leaves, waits and busy spells */
    MPROF_NEED_NO_ENTERS = 256,
    /* The analyses of these names. Each implies a profile. */
    MPROF_NEED_GC = 512,
    MPROF_NEED_SLOWEST = 1024,
    MPROF_NEED_TIMELINE = 2048 /* profile->timed; implies a profile */
};

typedef struct mprof_option {
    const char *key;
    const char *argument; /* such as "UNIT"; NULL for a switch */
    const char *help;
} mprof_option;

/* One emitter writing one output. */
typedef struct mprof_job {
    void *state; /* state_size bytes, zeroed, for the emitter's own use */
    mprof_sink *sink;
    const char *extension;        /* the declared one that the output's name ends in, or NULL */
    uint32_t needs;               /* as declared; configure() may change it */
    mprof_error *error;           /* for mprof_fail() */
    const mprof_log *log;         /* from begin() on */
    mprof_heap *heap;             /* from begin() on, if needed */
    const mprof_profile *profile; /* in finish(), if needed */
} mprof_job;

/* Every callback may be NULL. A status other than MPROF_OK ends the run. */
typedef struct mprof_emitter {
    uint32_t abi;  /* MPROF_EMITTER_ABI */
    uint32_t size; /* sizeof(mprof_emitter), so that the struct can grow */
    const char *name;
    const char *summary;           /* one line: what it holds, and what opens it */
    const char *const *extensions; /* with their dots; NULL-terminated; the first is the default */
    const mprof_option *options;   /* ends with a NULL key; or NULL */
    uint32_t needs;
    size_t state_size;

    /* Whether a log holds anything for this format: NULL if so, or else the profiler options
     * to record with, such as "calls". A pipeline then fails with MPROF_ERROR_NO_DATA. */
    const char *(*lacks)(const mprof_summary *summary);
    /* Checks the options, before anything is read. */
    mprof_status (*configure)(mprof_job *job);
    mprof_status (*begin)(mprof_job *job);
    /* The events that pass the filters, with stacks. */
    mprof_status (*events)(mprof_job *job, const mprof_batch *batch);
    /* Follows the pause's own events. */
    mprof_status (*pause)(mprof_job *job, const mprof_pause *pause);
    mprof_status (*finish)(mprof_job *job);
    /* Frees what the state holds. Always called, once, however far the job came. */
    void (*release)(mprof_job *job);
} mprof_emitter;

/* The last value given for a declared option, "yes" for a switch that is on, or NULL. */
const char *mprof_job_option(const mprof_job *job, const char *key);
/* Goes to the reader's warning function, from begin() to finish(). Equal ones go once. */
void mprof_job_warn(mprof_job *job, const char *format, ...) MPROF_PRINTF(2, 3);

typedef struct mprof_registry mprof_registry;

/* A registry of the built-in formats. */
mprof_registry *mprof_registry_new(void);
/* Unloads its plug-ins: free the pipelines that use them first. */
void mprof_registry_free(mprof_registry *registry);

/* Copies the struct, but not what it points to. Fails if the name is taken. */
mprof_status mprof_registry_add(mprof_registry *registry, const mprof_emitter *emitter,
                                mprof_error *error);
/* Loads exactly that file, and adds the emitter that it defines as mprof_plugin. */
mprof_status mprof_registry_load(mprof_registry *registry, const char *path, mprof_error *error);

/* Each returns NULL if there is none. A file's name may have ".gz" after its extension. */
const mprof_emitter *mprof_registry_get(const mprof_registry *registry, size_t index);
const mprof_emitter *mprof_registry_find(const mprof_registry *registry, const char *name);
const mprof_emitter *mprof_registry_find_for_file(const mprof_registry *registry,
                                                  const char *file_name);

/* Defined by a plug-in, not by the library. */
#ifdef _WIN32
__declspec(dllexport)
#endif
    extern const mprof_emitter mprof_plugin;

#ifdef __cplusplus
}
#endif

#endif
