/* The lines for single events: "i", "c", "!", "h", "j", "l", "y" and "z". */
#include "formats/clrprof/names.h"
#include "formats/clrprof/writer.h"
#include "lib/support/likely.h"

#include <glib.h>

enum { NS_IN_MS = 1000000, FRAME_ROOM_STEP = 100, CALLS_AT_ONCE = 256, LONGEST_LINE = 128 };

void
write_tick(clrprof_writer *w, int64_t time)
{
    w->tick = MIN(MAX(w->tick + 1, time / NS_IN_MS), INT32_MAX);
    w->next_tick_at = w->tick < INT32_MAX ? (w->tick + 1) * NS_IN_MS : INT64_MAX;
    w->ticks++;
    text_char(&w->out, 'i');
    put_number(&w->out, (uint64_t)w->tick);
    end_line(&w->out);
    if (w->tick == INT32_MAX) {
        /* Only a comment can start a tick now. */
        text_string(&w->out, "z time has run out\r\n");
        mprof_job_warn(w->job, "CLRProfiler's time ends after 24 days, so later events share that "
                               "time; --to stops before it");
    }
}

static inline void
catch_up(clrprof_writer *w, int64_t time)
{
    if (UNLIKELY(time >= w->next_tick_at))
        write_tick(w, time);
}

static inline viewer_thread *
thread_of(clrprof_writer *w, const mprof_event *event)
{
    viewer_thread *thread = &w->threads.items[event->thread < w->threads.count ? event->thread : 0];
    if (UNLIKELY(!thread->prefix_length)) {
        thread->number = mprof_log_thread(w->job->log, event->thread)->number;
        thread->frame_room = FRAME_ROOM_STEP;
        thread->prefix_length =
            (uint8_t)g_snprintf(thread->prefix, sizeof thread->prefix, "c %u ", thread->number);
    }
    return thread;
}

/* The Call Tree's room for a thread's frames grows by one step an event at most. */
static bool
fits_call_tree(viewer_thread *thread, uint32_t depth)
{
    if (depth > thread->frame_room + FRAME_ROOM_STEP)
        return false;
    if (depth > thread->frame_room)
        thread->frame_room += FRAME_ROOM_STEP;
    return true;
}

/* The tuned loop: it stops at whatever needs another line first. */
static const mprof_event *
copy_call_lines(clrprof_writer *w, const viewer_thread *thread, const mprof_event *event,
                const mprof_event *end)
{
    const viewer_thread local = *thread; /* which the stores below cannot alias */
    const defined_path *paths = w->defined.paths.items;
    size_t path_count = w->defined.paths.count;
    int64_t next_tick_at = w->next_tick_at;
    uint32_t id = event->thread;
    char *at = text_room(&w->out, CALLS_AT_ONCE * (sizeof local.prefix + sizeof *paths));
    for (end = event + MIN(end - event, CALLS_AT_ONCE); event < end; event++) {
        if (event->kind == MPROF_EVENT_LEAVE)
            continue;
        if (event->kind != MPROF_EVENT_ENTER || event->thread != id ||
            event->time >= next_tick_at || event->path >= path_count || !paths[event->path].length)
            break;
        const defined_path *path = &paths[event->path];
        size_t length = (size_t)local.prefix_length + path->length;
        memcpy(at, local.prefix, sizeof local.prefix);
        memcpy(at + local.prefix_length, path, sizeof *path);
        at += length;
    }
    text_advance(&w->out, at);
    return event;
}

/* Takes at least one enter, and returns the next event. */
static const mprof_event *
write_calls(clrprof_writer *w, const mprof_event *first, const mprof_event *end)
{
    viewer_thread *thread = thread_of(w, first);
    catch_up(w, first->time);
    define_path(&w->defined, first->path);
    const mprof_event *next = copy_call_lines(w, thread, first, end);
    thread->has_calls = true;
    return MAX(next, first + 1); /* it stays put if there was no memory for the path */
}

/* A "!" line also moves the Call Tree to its frames. Where that would break the tree, the
 * allocation gets an "a" line, which every other view counts the same, but PerfView skips. */
static bool
suits_call_tree(clrprof_writer *w, viewer_thread *thread, const mprof_event *event, uint32_t depth)
{
    if (w->kind == FILE_ALLOC_STACKS ||
        (thread->has_calls ? !(event->flags & MPROF_EVENT_HAS_BACKTRACE)
                           : fits_call_tree(thread, depth)))
        return true;
    w->left_out_of_call_tree = true;
    return false;
}

static inline known_allocation *
slot_of_allocation(clrprof_writer *w, const mprof_event *event)
{
    uint64_t key =
        intmap_pair(event->path, event->allocation.size) + ((uint64_t)event->allocation.type << 16);
    return &w->known_allocations[key * 0x9e3779b97f4a7c15U >> (64 - KNOWN_ALLOCATION_BITS)];
}

static inline bool
is_known(const known_allocation *known, const mprof_event *event)
{
    return known->path == event->path && known->type == event->allocation.type &&
           known->size == event->allocation.size;
}

static const known_allocation *
define_allocation(clrprof_writer *w, const mprof_event *event)
{
    const mprof_allocation_event *object = &event->allocation;
    known_allocation *known = slot_of_allocation(w, event);
    if (LIKELY(is_known(known, event)))
        return known;
    uint32_t call_stack = define_path(&w->defined, event->path)->stack;
    uint32_t stack = define_allocation_stack(
        &w->defined, call_stack, define_type(&w->defined, object->type), viewer_size(object->size));
    w->clamped_size |= object->size > INT32_MAX;
    *known = (known_allocation){event->path, object->type, object->size,
                                w->defined.stack_depths.items[call_stack], ready_to_copy(stack)};
    return known;
}

static void
write_allocation(clrprof_writer *w, const mprof_event *event)
{
    viewer_thread *thread = thread_of(w, event);
    const known_allocation *known = define_allocation(w, event);
    uint64_t address =
        address_pack(&w->addresses, event->allocation.address, event->allocation.space);
    char *at = text_room(&w->out, LONGEST_LINE);
    if (suits_call_tree(w, thread, event, known->depth)) {
        memcpy(at, thread->prefix, sizeof thread->prefix);
        *at = '!';
        at += thread->prefix_length;
    } else {
        *at++ = 'a';
        *at++ = ' ';
    }
    at = format_hex(at, address);
    *at++ = ' ';
    memcpy(at, &known->stack, sizeof known->stack);
    text_advance(&w->out, at + known->stack.length);
}

static void
write_handle(clrprof_writer *w, const mprof_event *event)
{
    const mprof_handle_event *handle = &event->handle;
    bool created = event->kind == MPROF_EVENT_HANDLE_CREATED;
    uint32_t stack = define_path(&w->defined, event->path)->stack;
    text_char(&w->out, created ? 'h' : 'j');
    put_number(&w->out, thread_of(w, event)->number);
    put_address(&w->out, handle->handle);
    if (created)
        put_address(&w->out, handle->space
                                 ? address_pack(&w->addresses, handle->address, handle->space)
                                 : 0);
    put_number(&w->out, stack);
    end_line(&w->out);
}

/* The viewer must know the object, which it does not without the moves. */
static void
write_finalization(clrprof_writer *w, const mprof_finalize_event *object)
{
    if (object->size < SMALLEST_TRACKED_OBJECT || w->kind == FILE_ALLOC_STACKS)
        return;
    text_string(&w->out, "l 0"); /* whether the finalizer is critical is not logged */
    put_address(&w->out, address_pack(&w->addresses, object->address, object->space));
    end_line(&w->out);
}

static void
write_assembly(clrprof_writer *w, const mprof_event *event)
{
    g_autofree char *name =
        g_utf8_make_valid(event->metadata.name, (gssize)strcspn(event->metadata.name, ","));
    text_char(&w->out, 'y');
    put_number(&w->out, thread_of(w, event)->number);
    put_number(&w->out, ++w->assemblies_loaded);
    text_char(&w->out, ' ');
    write_plain_word(&w->out, name);
    end_line(&w->out);
}

static void
write_gap(clrprof_writer *w, const mprof_event *event)
{
    text_printf(&w->out,
                "z gap in the log: thread %u may have lost events, and its later calls their "
                "callers\r\n",
                thread_of(w, event)->number);
}

static void
write_other_event(clrprof_writer *w, const mprof_event *event)
{
    switch (event->kind) {
    case MPROF_EVENT_HANDLE_CREATED:
    case MPROF_EVENT_HANDLE_DESTROYED:
        catch_up(w, event->time);
        write_handle(w, event);
        break;
    case MPROF_EVENT_FINALIZE_OBJECT_START:
        catch_up(w, event->time);
        write_finalization(w, &event->finalize);
        break;
    case MPROF_EVENT_ASSEMBLY_LOAD:
        write_assembly(w, event);
        break;
    case MPROF_EVENT_GAP:
        catch_up(w, event->time);
        write_gap(w, event);
        break;
    default:
        break;
    }
}

void
write_events(clrprof_writer *w, const mprof_batch *batch)
{
    const mprof_event *end = batch->events + batch->count;
    for (const mprof_event *event = batch->events; event < end;) {
        if (event->kind <= MPROF_EVENT_LEAVE) {
            event = w->writes_calls && event->kind == MPROF_EVENT_ENTER ? write_calls(w, event, end)
                                                                        : event + 1;
        } else if (event->kind == MPROF_EVENT_ALLOCATION) {
            catch_up(w, event->time);
            write_allocation(w, event++);
        } else if (event++->kind != MPROF_EVENT_HEAP_OBJECT) {
            write_other_event(w, event - 1);
        }
    }
}
