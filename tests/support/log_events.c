/* The events of the program, the collector and the loader. */
#include "tests/support/log_encoding.h"

void
log_call_event(log_writer *w, log_call_kind kind, uint64_t method)
{
    put_event(w, kind);
    put_method(w, method);
}

void
log_jit(log_writer *w, uint64_t method, uint64_t code, uint32_t size, const char *name)
{
    put_event(w, 0x43);
    put_method(w, method);
    put_pointer(w, code);
    put_uleb(w, size);
    put_string(w, name);
}

void
log_alloc(log_writer *w, uint64_t type, uint64_t address, uint32_t size)
{
    put_event(w, w->has_frames ? 0x10 : 0x00);
    put_pointer(w, type);
    put_object(w, address);
    put_u32(w, size);
    put_backtrace(w);
}

void
log_gc(log_writer *w, unsigned phase, unsigned generation)
{
    if (w->version < 13 && phase > 9)
        return;
    put_event(w, 0x11);
    put_small(w, phase);
    put_small(w, generation);
}

void
log_gc_resize(log_writer *w, uint64_t bytes)
{
    put_event(w, 0x21);
    put_uleb(w, bytes);
}

void
log_moves(log_writer *w, const uint64_t *addresses, size_t pairs)
{
    put_event(w, 0x31);
    put_uleb(w, 2 * (uint64_t)pairs);
    for (size_t i = 0; i < 2 * pairs; i++)
        put_object(w, addresses[i]);
}

void
log_move(log_writer *w, uint64_t from, uint64_t to)
{
    log_moves(w, (const uint64_t[]){from, to}, 1);
}

static void
put_handle(log_writer *w, unsigned code, unsigned kind, uint32_t handle)
{
    if (w->version < 11)
        drop_backtrace(w);
    put_event(w, w->has_frames ? code + 0x20 : code);
    put_uleb(w, kind);
    put_u32(w, handle);
}

void
log_handle_created(log_writer *w, unsigned kind, uint32_t handle, uint64_t address)
{
    put_handle(w, 0x41, kind, handle);
    put_object(w, address);
    put_backtrace(w);
}

void
log_handle_destroyed(log_writer *w, unsigned kind, uint32_t handle)
{
    put_handle(w, 0x51, kind, handle);
    put_backtrace(w);
}

/* Starts an event, if the version is recent enough to have it. */
static bool
put_event_since(log_writer *w, unsigned version, unsigned code)
{
    if (w->version >= version)
        put_event(w, code);
    return w->version >= version;
}

void
log_finalize_start(log_writer *w)
{
    put_event_since(w, 13, 0x81);
}

void
log_finalize_end(log_writer *w)
{
    put_event_since(w, 13, 0x91);
}

void
log_finalize_object_start(log_writer *w, uint64_t address)
{
    if (put_event_since(w, 13, 0xA1))
        put_object(w, address);
}

void
log_finalize_object_end(log_writer *w, uint64_t address)
{
    if (put_event_since(w, 13, 0xB1))
        put_object(w, address);
}

enum { CLASS = 1, IMAGE, ASSEMBLY, DOMAIN, THREAD, CONTEXT, VTABLE };

static bool
put_metadata(log_writer *w, unsigned since, log_action action, unsigned kind, uint64_t id)
{
    if (!put_event_since(w, since, action))
        return false;
    put_byte(w, kind);
    put_pointer(w, id);
    return true;
}

static void
put_old_flags(log_writer *w)
{
    if (w->version < 13)
        put_uleb(w, 0);
}

void
log_class_event(log_writer *w, log_action action, uint64_t id, uint64_t image, const char *name)
{
    if (action == LOG_UNLOAD && w->version > 13)
        return;
    if (!put_metadata(w, action == LOG_LOAD ? 4 : 11, action, CLASS, id))
        return;
    put_pointer(w, image);
    put_old_flags(w);
    put_string(w, name);
}

void
log_image_event(log_writer *w, log_action action, uint64_t id, const char *path)
{
    if (!put_metadata(w, action == LOG_LOAD ? 4 : 11, action, IMAGE, id))
        return;
    put_old_flags(w);
    put_string(w, path);
    if (action == LOG_LOAD && w->version >= 16)
        put_string(w, LOG_MODULE_GUID);
}

void
log_assembly_event(log_writer *w, log_action action, uint64_t id, uint64_t image, const char *name)
{
    if (!put_metadata(w, 11, action, ASSEMBLY, id))
        return;
    if (w->version >= 14)
        put_pointer(w, image);
    put_old_flags(w);
    put_string(w, name);
}

static void
put_nameable(log_writer *w, log_action action, unsigned kind, uint64_t id, const char *name)
{
    if (!put_metadata(w, kind == THREAD && action == LOG_NAME ? 4 : 11, action, kind, id))
        return;
    put_old_flags(w);
    if (action == LOG_NAME)
        put_string(w, name);
}

void
log_domain_event(log_writer *w, log_action action, uint64_t id, const char *name)
{
    put_nameable(w, action, DOMAIN, id, name);
}

void
log_thread_event(log_writer *w, log_action action, uint64_t id, const char *name)
{
    put_nameable(w, action, THREAD, id, name);
}

void
log_context_event(log_writer *w, log_action action, uint64_t id, uint64_t domain)
{
    if (!put_metadata(w, 11, action, CONTEXT, id))
        return;
    put_old_flags(w);
    put_pointer(w, domain);
}

void
log_vtable(log_writer *w, uint64_t id, uint64_t domain, uint64_t class_address)
{
    if (!put_metadata(w, 15, LOG_LOAD, VTABLE, id))
        return;
    put_pointer(w, domain);
    put_pointer(w, class_address);
}

void
log_throw(log_writer *w, uint64_t address)
{
    put_event(w, w->has_frames ? 0x84 : 0x04);
    put_object(w, address);
    put_backtrace(w);
}

void
log_clause(log_writer *w, unsigned kind, unsigned index, uint64_t method, uint64_t address)
{
    put_event(w, 0x14);
    put_small(w, kind);
    put_uleb(w, index);
    put_method(w, method);
    if (w->version >= 14)
        put_object(w, address);
}

void
log_monitor(log_writer *w, unsigned action, uint64_t address)
{
    unsigned code = w->has_frames ? 0x85 : 0x05;
    if (w->version >= 14) {
        put_event(w, code);
        put_byte(w, action);
    } else {
        put_event(w, code | action << 4);
    }
    put_object(w, address);
    put_backtrace(w);
}

void
log_heap_start(log_writer *w)
{
    put_event(w, 0x06);
}

void
log_heap_end(log_writer *w)
{
    put_event(w, 0x16);
}

void
log_heap_object(log_writer *w, uint64_t type, uint64_t address, uint32_t size, unsigned generation,
                const log_reference *references, size_t count)
{
    put_once_timeless_event(w, 0x26);
    put_object(w, address);
    put_pointer(w, type);
    put_u32(w, size);
    if (w->version >= 16)
        put_byte(w, generation);
    put_uleb(w, count);
    for (size_t i = 0; i < count; i++) {
        put_uleb(w, references[i].offset - (i > 0 ? references[i - 1].offset : 0));
        put_object(w, references[i].target);
    }
}

static void
put_root(log_writer *w, const log_root *root)
{
    if (w->version >= 15)
        put_pointer(w, root->slot);
    put_object(w, root->object);
    if (w->version >= 15)
        return;
    if (w->version == 14)
        put_uleb(w, 1U << root->type | root->flags);
    else
        put_small(w, root->type | root->flags);
    put_uleb(w, 300); /* opaque; two bytes long, to catch a reader that takes one */
}

void
log_roots(log_writer *w, const log_root *roots, size_t count)
{
    put_once_timeless_event(w, 0x36);
    put_uleb(w, count);
    if (w->version < 15)
        put_uleb(w, 1); /* major collections so far */
    for (size_t i = 0; i < count; i++)
        put_root(w, &roots[i]);
}

void
log_root_register(log_writer *w, uint64_t start, uint64_t size, unsigned source, uint64_t key,
                  const char *name)
{
    if (!put_event_since(w, 15, 0x46))
        return;
    put_pointer(w, start);
    put_uleb(w, size);
    put_byte(w, source);
    put_pointer(w, key);
    put_string(w, name);
}

void
log_root_unregister(log_writer *w, uint64_t start)
{
    if (put_event_since(w, 15, 0x56))
        put_pointer(w, start);
}

void
log_sync_point(log_writer *w, unsigned kind)
{
    if (put_event_since(w, 13, 0x0A))
        put_byte(w, kind);
}

void
log_aot_id(log_writer *w, const char *id)
{
    if (put_event_since(w, 16, 0x1A))
        put_string(w, id);
}
