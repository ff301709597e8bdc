/* The log writer's upper level: names in place of addresses, and runs of events. */
#include "tests/support/log_writer.h"

#include <mprof/event.h>

enum { CODE_SIZE = 64, ROOT_DOMAIN = 0 };

static uint64_t
find(GHashTable *table, const char *name)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(table, name));
}

/* The addresses fit in 32 bits, and leave room for a neighbour 8 bytes on. */
static uint64_t
define(log_writer *w, GHashTable *table, const char *name)
{
    w->next_address += CODE_SIZE;
    g_hash_table_insert(table, g_strdup(name), GSIZE_TO_POINTER(w->next_address)); // NOLINT
    return w->next_address;
}

uint64_t
log_method(log_writer *w, const char *name)
{
    uint64_t method = find(w->methods, name);
    if (!method) {
        method = define(w, w->methods, name);
        log_jit(w, method, method + LOG_CODE_DISTANCE, CODE_SIZE, name);
    }
    return method;
}

uint64_t
log_assembly(log_writer *w, const char *name)
{
    w->image = find(w->images, name);
    if (!w->image) {
        g_autofree char *path = g_strdup_printf("/app/%s.dll", name);
        g_autofree char *display_name =
            g_strdup_printf("%s, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null", name);
        w->image = define(w, w->images, name);
        log_image_event(w, LOG_LOAD, w->image, path);
        log_assembly_event(w, LOG_LOAD, w->image + 8, w->image, display_name);
    }
    return w->image;
}

uint64_t
log_type(log_writer *w, const char *name)
{
    uint64_t class_address = find(w->types, name);
    if (!class_address) {
        if (!w->image)
            log_assembly(w, "app");
        class_address = define(w, w->types, name);
        log_class_event(w, LOG_LOAD, class_address, w->image, name);
        log_vtable(w, class_address + 8, ROOT_DOMAIN, class_address);
    }
    return w->version >= 15 ? class_address + 8 : class_address;
}

void
log_thread_begin(log_writer *w, uint64_t id, const char *name)
{
    log_thread(w, id);
    log_thread_event(w, LOG_LOAD, id, NULL);
    if (name)
        log_thread_event(w, LOG_NAME, id, name);
}

void
log_thread_end(log_writer *w)
{
    log_thread_event(w, LOG_UNLOAD, w->thread, NULL);
    log_flush(w);
}

void
log_enter(log_writer *w, const char *method)
{
    log_call_event(w, LOG_ENTER, log_method(w, method));
}

void
log_leave(log_writer *w, const char *method)
{
    log_call_event(w, LOG_LEAVE, log_method(w, method));
}

void
log_unwind(log_writer *w, const char *method)
{
    log_call_event(w, LOG_UNWIND, log_method(w, method));
}

void
log_call(log_writer *w, const char *method, int64_t duration)
{
    log_enter(w, method);
    log_wait(w, duration);
    log_leave(w, method);
}

void
log_new(log_writer *w, const char *type, uint64_t address, uint32_t size)
{
    log_alloc(w, log_type(w, type), address, size);
}

void
log_backtrace(log_writer *w, ...)
{
    log_frames(w, NULL, 0);
    va_list names;
    va_start(names, w);
    for (const char *name; (name = va_arg(names, const char *));) {
        uint64_t method = log_method(w, name);
        g_array_append_val(w->frames, method);
    }
    va_end(names);
}

void
log_pause_begin(log_writer *w, unsigned generation)
{
    log_gc(w, MPROF_GC_PRE_STOP_WORLD, generation);
    log_gc(w, MPROF_GC_PRE_STOP_WORLD_LOCKED, generation);
    log_gc(w, MPROF_GC_POST_STOP_WORLD, generation);
    log_sync_point(w, MPROF_SYNC_WORLD_STOP);
    log_gc(w, MPROF_GC_START, generation);
}

void
log_pause_end(log_writer *w, unsigned generation)
{
    log_gc(w, MPROF_GC_END, generation);
    log_gc(w, MPROF_GC_PRE_START_WORLD, generation);
    log_sync_point(w, MPROF_SYNC_WORLD_START);
    log_gc(w, MPROF_GC_POST_START_WORLD, generation);
    log_gc(w, MPROF_GC_POST_START_WORLD_UNLOCKED, generation);
}
