/* The "e", "r", "s" and "o" lines of a heap shot. */
#include "formats/clrprof/names.h"
#include "formats/clrprof/writer.h"

#include <glib.h>

enum { KIND_OTHER, KIND_STACK, KIND_FINALIZER, KIND_HANDLE };
enum { FLAG_PINNING = 1, FLAG_INTERIOR = 4 };

/* An "o" line that matches no live object makes the viewer renumber its stacks, unless a stack
 * without frames has its type and size. Without allocations, the reports count an object only if
 * an "a" line has brought it to life, which is done whether or not its dump is written. */
static void
introduce_objects(clrprof_writer *w, const mprof_shot *shot, bool brings_to_life)
{
    uint32_t stack = 0;
    for (uint32_t i = 0; i < shot->object_count; i++) {
        const mprof_shot_object *listed = &shot->objects[i];
        if (!i || listed->type != listed[-1].type || listed->size != listed[-1].size)
            stack = define_allocation_stack(&w->defined, 0, define_type(&w->defined, listed->type),
                                            viewer_size(listed->size));
        w->clamped_size |= listed->size > INT32_MAX;
        w->shot_addresses.items[i] = address_pack(&w->addresses, listed->address, listed->space);
        mprof_object object;
        if (!brings_to_life || !mprof_heap_seek(w->job->heap, listed->address, &object) ||
            (w->shot_was_introduced && !(object.flags & MPROF_OBJECT_FIRST_SEEN)))
            continue;
        text_char(&w->out, 'a');
        put_address(&w->out, w->shot_addresses.items[i]);
        put_number(&w->out, stack);
        end_line(&w->out);
    }
}

static unsigned
viewer_kind(uint32_t kind)
{
    if (kind == MPROF_ROOT_STACK || kind == MPROF_ROOT_HANDLE_STACK)
        return KIND_STACK;
    if (kind == MPROF_ROOT_FINALIZER_QUEUE)
        return KIND_FINALIZER;
    return kind == MPROF_ROOT_GC_HANDLE ? KIND_HANDLE : KIND_OTHER;
}

/* Any other line between two roots would start a new dump. */
static void
write_roots(clrprof_writer *w, const mprof_shot *shot)
{
    if (!shot->root_count)
        text_string(&w->out, "e 0x0 0 0 0\r\n");
    for (const mprof_shot_root *root = shot->roots; root < shot->roots + shot->root_count; root++) {
        text_char(&w->out, 'e');
        put_address(&w->out, w->shot_addresses.items[root->object]);
        put_number(&w->out, viewer_kind(root->kind));
        put_number(&w->out, root->flags & (FLAG_PINNING | FLAG_INTERIOR));
        text_string(&w->out, " 0\r\n");
    }
    text_string(&w->out, "r\r\n");
    w->dump_lacks_roots |= shot->object_count && !shot->root_count;
}

/* PerfView's "s" means something else to CLRProfiler. So it goes at the end of an "m" line, which
 * CLRProfiler ignores and PerfView reads as the next line. The log does not name the domain. */
static void
write_statics(clrprof_writer *w, const mprof_shot *shot)
{
    uint32_t defined = 0;
    const char *note = NULL;
    for (const mprof_shot_root *root = shot->roots; root < shot->roots + shot->root_count; root++) {
        if (!root->type)
            continue;
        if (root->type != defined)
            define_holder(&w->defined, defined = root->type);
        text_string(&w->out, UNKNOWN_MODULE "s");
        put_number(&w->out, w->shot_addresses.items[root->object]);
        const char *field = mprof_heap_static_name(w->job->heap, root, &note);
        text_char(&w->out, ' ');
        write_holder_name(&w->out, field ? field : "?");
        text_char(&w->out, ' ');
        write_holder_name(&w->out, mprof_log_type(w->job->log, root->type)->name);
        text_string(&w->out, " 0 ? \r\n");
    }
    if (note)
        mprof_job_warn(w->job, "%s", note);
}

static void
write_objects(clrprof_writer *w, const mprof_shot *shot)
{
    const uint64_t *addresses = w->shot_addresses.items;
    for (uint32_t i = 0; i < shot->object_count; i++) {
        const mprof_shot_object *listed = &shot->objects[i];
        uint32_t type = define_type(&w->defined, listed->type);
        text_char(&w->out, 'o');
        put_address(&w->out, addresses[i]);
        put_number(&w->out, type);
        put_number(&w->out, viewer_size(listed->size));
        for (uint32_t r = listed->first_reference; r < listed[1].first_reference; r++)
            put_address(&w->out, addresses[shot->references[r].target]);
        end_line(&w->out);
    }
}

void
write_dump(clrprof_writer *w, const mprof_pause *pause)
{
    const mprof_shot *shot = pause->shot;
    bool chosen = w->chosen_shots[shot->number];
    bool brings_to_life = !w->log_has_allocations && pause->in_window;
    /* The leak report looks for allocations in ticks strictly between two dumps. */
    if (brings_to_life)
        write_tick(w, pause->time);
    if (!(chosen || brings_to_life) ||
        !vector_reserve(w->defined.memory, &w->shot_addresses, shot->object_count))
        return;
    introduce_objects(w, shot, brings_to_life);
    w->shot_was_introduced |= brings_to_life;
    if (!chosen)
        return;
    write_tick(w, pause->time);
    text_printf(&w->out, "z heap shot %u\r\n", shot->number);
    if (w->kind == FILE_GC_HEAP)
        write_statics(w, shot);
    write_roots(w, shot);
    write_objects(w, shot);
    write_tick(w, pause->time + pause->duration);
}
