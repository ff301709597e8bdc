/* The names of the kinds of events and roots. */
#include <glib.h>
#include <mprof/heap.h>

const char *
mprof_event_kind_name(unsigned kind)
{
    static const char *const names[] = {"enter",
                                        "leave",
                                        "exception_leave",
                                        "jit",
                                        "allocation",
                                        "gc",
                                        "gc_resize",
                                        "gc_moves",
                                        "handle_created",
                                        "handle_destroyed",
                                        "finalize_start",
                                        "finalize_end",
                                        "finalize_object_start",
                                        "finalize_object_end",
                                        "class_load",
                                        "class_unload",
                                        "image_load",
                                        "image_unload",
                                        "assembly_load",
                                        "assembly_unload",
                                        "domain_load",
                                        "domain_unload",
                                        "domain_name",
                                        "thread_start",
                                        "thread_end",
                                        "thread_name",
                                        "context_load",
                                        "context_unload",
                                        "vtable_load",
                                        "throw",
                                        "clause",
                                        "monitor",
                                        "heap_start",
                                        "heap_end",
                                        "heap_object",
                                        "heap_roots",
                                        "root_register",
                                        "root_unregister",
                                        "sample",
                                        "symbol",
                                        "binary",
                                        "code_buffer",
                                        "counter_descriptions",
                                        "counter_values",
                                        "coverage_assembly",
                                        "coverage_method",
                                        "coverage_statement",
                                        "coverage_class",
                                        "sync_point",
                                        "aot_id",
                                        "gap",
                                        "wait",
                                        "busy"};
    _Static_assert(G_N_ELEMENTS(names) == MPROF_EVENT_BUSY + 1, "every kind has a name");
    return kind < G_N_ELEMENTS(names) ? names[kind] : NULL;
}

const char *
mprof_root_kind_name(unsigned kind)
{
    static const char *const names[] = {
        "external",        "stack",          "finalizer queue", "static",
        "thread static",   "context static", "GC handle",       "JIT",
        "threading",       "domain",         "reflection",      "marshalling",
        "thread pool",     "debugger",       "handle stack",    "ephemeron",
        "toggle reference"};
    _Static_assert(G_N_ELEMENTS(names) == MPROF_ROOT_TOGGLE_REFERENCE + 1, "every kind has a name");
    return kind < G_N_ELEMENTS(names) ? names[kind] : "unknown";
}
