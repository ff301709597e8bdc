/* The parts of Mono's embedding API that the module uses, so that building needs no Mono.
 * The module is built twice: OLD_PROFILER_API is for Mono before 5.6. Each kind of Mono refuses
 * the other's entry point. */
#ifndef TOOLS_RECORD_MODULE_MONO_API_H
#define TOOLS_RECORD_MODULE_MONO_API_H

#include <stdint.h>

void mono_profiler_load(const char *description);
void *mono_assembly_get_main(void);
void *mono_assembly_get_image(void *assembly);
void *mono_method_get_class(void *method);
void *mono_class_get_image(void *type);
int mono_runtime_is_shutting_down(void);
int mono_gc_max_generation(void);
int mono_gc_collection_count(int generation);
int64_t mono_gc_get_heap_size(void);
void mono_gc_collect(int generation);
void mono_gc_finalize_notify(void);

enum {
    MONO_COUNTER_SYSTEM = 1 << 14,
    MONO_COUNTER_MONOTONIC = 1 << 28,
    MONO_COUNTER_CONSTANT = 1 << 29
};
void mono_counters_register(const char *name, int type, void *address);

#ifdef OLD_PROFILER_API
enum { MONO_PROFILE_JIT_COMPILATION = 1 << 4, MONO_PROFILE_GC_FINALIZATION = 1 << 22 };
enum { MONO_PROFILE_OK };
void mono_profiler_install(void *profiler, void (*at_shutdown)(void *));
void mono_profiler_set_events(int events);
void mono_profiler_install_jit_end(void (*callback)(void *, void *, void *, int));
void mono_profiler_install_gc_finalize(void (*begin)(void *), void (*begin_object)(void *, void *),
                                       void (*end_object)(void *, void *), void (*end)(void *));
void *mono_valloc(void *address, unsigned long size, int flags, int account);
#else
void *mono_profiler_create(void *profiler);
void mono_profiler_set_jit_done_callback(void *handle, void (*callback)(void *, void *, void *));
void mono_profiler_set_gc_finalized_callback(void *handle, void (*callback)(void *));
void mono_profiler_set_method_enter_callback(void *handle, void (*)(void *, void *, void *));
void mono_profiler_set_method_leave_callback(void *handle, void (*)(void *, void *, void *));
void mono_profiler_set_method_tail_call_callback(void *handle, void (*)(void *, void *, void *));
void mono_profiler_set_exception_clause_callback(void *handle,
                                                 void (*)(void *, void *, uint32_t, int, void *));
#endif

#endif
