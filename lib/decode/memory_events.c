/* Events of types 0, 1 and 6: allocations, the collector and heap shots. */
#include "lib/decode/decoder.h"

void
decode_allocation(decoder *d, unsigned code, mprof_event *event)
{
    event->kind = MPROF_EVENT_ALLOCATION;
    event->allocation.type_address = read_pointer(d);
    event->allocation.address = read_object(d);
    event->allocation.size = cursor_u32(&d->cursor);
    if (code == 0x10)
        read_backtrace(d, event, event->allocation.type_address);
    else if (code != 0x00)
        fail_unknown_event(d);
    /* A stretch of zeros would otherwise read as allocations. */
    if (event->allocation.size == 0)
        cursor_fail(&d->cursor, "allocates 0 bytes");
}

static void
decode_moves(decoder *d, mprof_event *event)
{
    uint64_t addresses = cursor_uleb(&d->cursor);
    if (addresses % 2)
        cursor_fail(&d->cursor, "moves an odd number of addresses");
    mprof_logged_move *moves = read_list(d, event, addresses / 2, 2, sizeof *moves);
    cursor c = d->cursor; /* which the stores cannot alias */
    uint64_t base = d->object_base, mask = d->pointer_mask;
    for (size_t i = 0, count = event->count; i < count; i++) {
        moves[i].from = (base + cursor_sleb(&c)) << 3 & mask;
        moves[i].to = (base + cursor_sleb(&c)) << 3 & mask;
    }
    d->cursor = c;
    event->kind = MPROF_EVENT_GC_MOVES;
    event->moves = moves;
}

static void
decode_handle(decoder *d, mprof_event *event, bool created, bool has_backtrace)
{
    event->kind = created ? MPROF_EVENT_HANDLE_CREATED : MPROF_EVENT_HANDLE_DESTROYED;
    event->handle.kind = cursor_u32(&d->cursor);
    event->handle.handle = cursor_u32(&d->cursor);
    if (created)
        event->handle.address = read_object(d);
    if (has_backtrace)
        read_backtrace(d, event, 0);
}

void
decode_gc(decoder *d, unsigned code, mprof_event *event)
{
    switch (code) {
    case 0x11:
        event->kind = MPROF_EVENT_GC;
        event->gc.phase = read_small(d);
        event->gc.generation = read_small(d);
        break;
    case 0x21:
        event->kind = MPROF_EVENT_GC_RESIZE;
        event->gc_resize.bytes = cursor_uleb(&d->cursor);
        break;
    case 0x31:
        decode_moves(d, event);
        break;
    case 0x41:
    case 0x51:
    case 0x61:
    case 0x71:
        decode_handle(d, event, !(code & 0x10), code & 0x20);
        break;
    case 0x81:
    case 0x91:
        event->kind = code == 0x81 ? MPROF_EVENT_FINALIZE_START : MPROF_EVENT_FINALIZE_END;
        break;
    case 0xa1:
    case 0xb1:
        event->kind =
            code == 0xa1 ? MPROF_EVENT_FINALIZE_OBJECT_START : MPROF_EVENT_FINALIZE_OBJECT_END;
        event->finalize.address = read_object(d);
        break;
    default:
        fail_unknown_event(d);
    }
}

static void
decode_heap_object(decoder *d, mprof_event *event)
{
    event->kind = MPROF_EVENT_HEAP_OBJECT;
    event->heap_object.address = read_object(d);
    event->heap_object.type_address = read_pointer(d);
    event->heap_object.size = cursor_u32(&d->cursor);
    event->heap_object.generation =
        d->layout->heap_object_has_generation ? cursor_byte(&d->cursor) : -1;
    mprof_logged_reference *references =
        read_list(d, event, cursor_uleb(&d->cursor), 2, sizeof *references);
    uint64_t offset = 0;
    for (size_t i = 0; i < event->count; i++) {
        offset += cursor_uleb(&d->cursor);
        references[i].offset = offset & d->pointer_mask;
        references[i].target = read_object(d);
    }
    event->references = references;
}

static mprof_logged_root
read_typed_root(decoder *d)
{
    static const mprof_root_kind kinds[] = {MPROF_ROOT_STACK, MPROF_ROOT_FINALIZER_QUEUE,
                                            MPROF_ROOT_GC_HANDLE};
    mprof_logged_root root = {.object = read_object(d), .kind = MPROF_ROOT_UNKNOWN};
    uint32_t type = d->layout->root_type_is_byte ? cursor_byte(&d->cursor) : cursor_u32(&d->cursor);
    cursor_uleb(&d->cursor); /* opaque */
    root.flags = type >> 8 & (MPROF_ROOT_PINS | MPROF_ROOT_WEAK | MPROF_ROOT_INTERIOR);
    for (uint32_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if ((type & 0xff) == (d->layout->root_types_are_bits ? 1U << i : i))
            root.kind = kinds[i];
    return root;
}

static void
decode_roots(decoder *d, mprof_event *event)
{
    uint64_t count = cursor_uleb(&d->cursor);
    if (!d->layout->roots_have_slots)
        cursor_uleb(&d->cursor); /* major collections so far */
    mprof_logged_root *roots = read_list(d, event, count, 2, sizeof *roots);
    for (size_t i = 0; i < event->count; i++) {
        if (d->layout->roots_have_slots) {
            roots[i] = (mprof_logged_root){.slot = read_pointer(d), .kind = MPROF_ROOT_UNKNOWN};
            roots[i].object = read_object(d);
        } else {
            roots[i] = read_typed_root(d);
        }
    }
    event->kind = MPROF_EVENT_HEAP_ROOTS;
    event->roots = roots;
}

static void
decode_root_range(decoder *d, mprof_event *event)
{
    event->kind = MPROF_EVENT_ROOT_REGISTER;
    event->root_range.start = read_pointer(d);
    uint64_t size = cursor_uleb(&d->cursor);
    event->root_range.size = (uint32_t)MIN(size, UINT32_MAX);
    event->root_range.kind = cursor_byte(&d->cursor);
    event->root_range.key = read_pointer(d);
    event->root_range.name = read_string(d);
}

void
decode_heap(decoder *d, unsigned code, mprof_event *event)
{
    if (code == 0x26) {
        decode_heap_object(d, event);
    } else if (code == 0x06 || code == 0x16) {
        event->kind = code == 0x06 ? MPROF_EVENT_HEAP_START : MPROF_EVENT_HEAP_END;
    } else if (code == 0x36) {
        decode_roots(d, event);
    } else if (code == 0x46 && d->layout->roots_have_slots) {
        decode_root_range(d, event);
    } else if (code == 0x56 && d->layout->roots_have_slots) {
        event->kind = MPROF_EVENT_ROOT_UNREGISTER;
        event->root_range.start = read_pointer(d);
    } else {
        fail_unknown_event(d);
    }
}
