/* Events of types 2 to 5, 8 and 10: metadata, code, exceptions, monitors and the log itself. */
#include "lib/decode/decoder.h"

enum { CLASS = 1, IMAGE, ASSEMBLY, DOMAIN, THREAD, CONTEXT, VTABLE };
enum { NAME = 0x02, LOAD = 0x22, UNLOAD = 0x42 };

/* Returns 0, which is no metadata kind, for a combination that does not exist. */
static uint16_t
metadata_kind(unsigned subject, unsigned code)
{
    static const uint16_t kinds[][3] = {
        [CLASS] = {0, MPROF_EVENT_CLASS_LOAD, MPROF_EVENT_CLASS_UNLOAD},
        [IMAGE] = {0, MPROF_EVENT_IMAGE_LOAD, MPROF_EVENT_IMAGE_UNLOAD},
        [ASSEMBLY] = {0, MPROF_EVENT_ASSEMBLY_LOAD, MPROF_EVENT_ASSEMBLY_UNLOAD},
        [DOMAIN] = {MPROF_EVENT_DOMAIN_NAME, MPROF_EVENT_DOMAIN_LOAD, MPROF_EVENT_DOMAIN_UNLOAD},
        [THREAD] = {MPROF_EVENT_THREAD_NAME, MPROF_EVENT_THREAD_START, MPROF_EVENT_THREAD_END},
        [CONTEXT] = {0, MPROF_EVENT_CONTEXT_LOAD, MPROF_EVENT_CONTEXT_UNLOAD},
        [VTABLE] = {0, MPROF_EVENT_VTABLE_LOAD, 0},
    };
    if (subject > VTABLE || (code != NAME && code != LOAD && code != UNLOAD))
        return 0;
    return kinds[subject][code >> 5];
}

static void
read_guid(decoder *d, mprof_event *event)
{
    mprof_field *field = read_list(d, event, 1, 1, sizeof *field);
    if (field)
        *field = (mprof_field){.key = "guid", .text = read_string(d)};
    event->fields = field;
}

void
decode_metadata(decoder *d, unsigned code, mprof_event *event)
{
    unsigned subject = cursor_byte(&d->cursor);
    event->kind = metadata_kind(subject, code);
    if (!event->kind || (subject == VTABLE && !d->layout->objects_name_vtables))
        fail_unknown_event(d);
    event->metadata.id = read_pointer(d);
    if (subject == CLASS || (subject == ASSEMBLY && d->layout->assembly_has_image))
        event->metadata.owner = read_pointer(d);
    if (d->layout->old_encodings)
        cursor_uleb(&d->cursor); /* flags */
    if (subject == CONTEXT || subject == VTABLE)
        event->metadata.owner = read_pointer(d);
    if (subject == VTABLE)
        event->metadata.class_address = read_pointer(d);
    if (subject <= ASSEMBLY || code == NAME)
        event->metadata.name = read_string(d);
    if (event->kind == MPROF_EVENT_IMAGE_LOAD && d->layout->image_has_guid)
        read_guid(d, event);
}

void
decode_jit(decoder *d, unsigned code, mprof_event *event)
{
    if (code != 0x43)
        fail_unknown_event(d);
    event->kind = MPROF_EVENT_JIT;
    event->jit.address = read_method(d);
    event->jit.code_address = read_pointer(d);
    event->jit.code_size = cursor_u32(&d->cursor);
    event->jit.name = read_string(d);
}

void
decode_exception(decoder *d, unsigned code, mprof_event *event)
{
    if (code == 0x04 || code == 0x84) {
        event->kind = MPROF_EVENT_THROW;
        event->exception.address = read_object(d);
        if (code & 0x80)
            read_backtrace(d, event, 0);
    } else if (code == 0x14) {
        event->kind = MPROF_EVENT_CLAUSE;
        event->exception.clause_kind = read_small(d);
        event->exception.clause_index = cursor_u32(&d->cursor);
        event->exception.method_address = read_method(d);
        if (d->layout->clause_has_object)
            event->exception.address = read_object(d);
    } else {
        fail_unknown_event(d);
    }
}

void
decode_monitor(decoder *d, unsigned code, mprof_event *event)
{
    unsigned in_code = code >> 4 & 7;
    bool action_in_code = d->layout->monitor_action_in_code;
    event->kind = MPROF_EVENT_MONITOR;
    event->monitor.action = action_in_code ? in_code : cursor_byte(&d->cursor);
    if ((!action_in_code && in_code) || event->monitor.action < MPROF_MONITOR_CONTENTION ||
        event->monitor.action > MPROF_MONITOR_FAILED)
        fail_unknown_event(d);
    event->monitor.address = read_object(d);
    event->monitor.waited = -1;
    if (code & 0x80)
        read_backtrace(d, event, 0);
}

void
decode_code_buffer(decoder *d, unsigned code, mprof_event *event)
{
    enum { SPECIFIC_TRAMPOLINE = 5 };
    if (code != 0x18)
        fail_unknown_event(d);
    event->kind = MPROF_EVENT_CODE_BUFFER;
    event->code.detail = read_small(d) - (d->layout->code_buffer_types_start_at_one ? 1U : 0U);
    event->code.address = read_pointer(d);
    event->code.size = cursor_uleb(&d->cursor);
    if (event->code.detail == SPECIFIC_TRAMPOLINE)
        event->code.name = read_string(d);
}

void
decode_log_note(decoder *d, unsigned code, mprof_event *event)
{
    if (code == 0x0a && !d->layout->old_encodings) {
        event->kind = MPROF_EVENT_SYNC_POINT;
        event->sync.kind = cursor_byte(&d->cursor);
    } else if (code == 0x1a && d->layout->has_aot_id) {
        event->kind = MPROF_EVENT_AOT_ID;
        event->metadata.name = read_string(d);
    } else {
        fail_unknown_event(d);
    }
}
