#include "lib/pipeline/filter.h"

#include "lib/heap/heap.h"

void
filter_clear(filter *f)
{
    if (!f->log)
        return;
    vector_clear(&f->log->budget, &f->shown_paths);
    vector_clear(&f->log->budget, &f->threads);
    vector_clear(&f->log->budget, &f->events);
}

static bool
is_chosen(const selection *s, uint32_t method)
{
    return !s->methods || method >= s->method_count || s->methods[method];
}

static bool
shows_method(const filter *f, uint32_t method)
{
    const selection *s = f->selection;
    if (!f->all_frames && (mprof_log_method(f->log, method)->flags & MPROF_METHOD_HIDDEN))
        return false;
    return is_chosen(s, method);
}

/* Parents come first, so each path needs one step. The paths that this adds map to themselves. */
static bool
map_new_paths(filter *f)
{
    paths *trie = &f->log->paths;
    for (uint32_t path = (uint32_t)f->shown_paths.count; path < trie->nodes.count; path++) {
        mprof_path node = trie->nodes.items[path];
        uint32_t shown = node.depth && f->maps_paths ? f->shown_paths.items[node.parent] : path;
        node.method = symbols_final_method(&f->log->symbols, node.method);
        /* With all its callers hidden, "[native]" would pass for a sample of an idle thread. */
        bool is_orphan = node.method == f->log->symbols.markers[MARKER_NATIVE] && node.depth > 1 &&
                         !trie->nodes.items[shown].depth;
        if (node.depth && f->maps_paths && shows_method(f, node.method) && !is_orphan &&
            trie->nodes.items[shown].depth < f->selection->max_depth)
            shown = paths_child(trie, shown, node.method);
        if (!vector_push(&f->log->budget, &f->shown_paths, shown))
            return false;
    }
    return true;
}

const uint32_t *
filter_shown_paths(filter *f)
{
    bool changes = f->selection->methods || f->selection->max_depth < UINT32_MAX ||
                   f->log->symbols.same_method.count;
    return changes && map_new_paths(f) ? f->shown_paths.items : NULL;
}

static void
keep(filter *f, const mprof_event *event)
{
    (void)vector_push(&f->log->budget, &f->events, *event);
}

/* A call that is open when the window begins is entered at that moment. */
static void
enter_window(filter *f, uint32_t thread_id, filtered_thread *thread)
{
    const mprof_path *nodes = f->log->paths.nodes.items;
    size_t first = f->events.count;
    thread->in_window = true;
    for (uint32_t path = thread->open_path; nodes[path].depth; path = nodes[path].parent)
        if (!(mprof_log_method(f->log, nodes[path].method)->flags & MPROF_METHOD_MARKER))
            keep(f, &(mprof_event){.kind = MPROF_EVENT_ENTER,
                                   .thread = thread_id,
                                   .time = f->selection->from,
                                   .path = path,
                                   .call.method = nodes[path].method});
    for (size_t low = first, high = f->events.count; low + 1 < high; low++, high--) {
        mprof_event swapped = f->events.items[low];
        f->events.items[low] = f->events.items[high - 1];
        f->events.items[high - 1] = swapped;
    }
}

/* Cuts a span that ends at the event's time to the window. False if none of it is inside. */
static bool
clip(const selection *s, mprof_event *event, int64_t *duration)
{
    int64_t start = event->time - *duration;
    if (event->time < s->from || start > s->to)
        return false;
    if (event->time > s->to)
        event->flags = 0; /* how it ended is outside the window too */
    event->time = MIN(event->time, s->to);
    *duration = event->time - MAX(start, s->from);
    return true;
}

static void
filter_call(filter *f, filtered_thread *thread, mprof_event *event, uint32_t whole_path)
{
    uint32_t caller = f->shown_paths.items[f->log->paths.nodes.items[whole_path].parent];
    if (event->kind <= MPROF_EVENT_LEAVE) {
        if (event->path == caller)
            return;
        thread->open_path = event->kind == MPROF_EVENT_ENTER ? event->path : caller;
    }
    if (clip(f->selection, event, &event->call.duration))
        keep(f, event);
}

static bool
is_reported(const filter *f, mprof_event *event)
{
    const selection *s = f->selection;
    bool of_thread = selection_has_thread(s, event->thread);
    switch (event->kind) {
    case MPROF_EVENT_MONITOR:
        if (event->monitor.waited >= 0)
            return of_thread && clip(s, event, &event->monitor.waited);
        return of_thread && selection_has_time(s, event->time);
    case MPROF_EVENT_ALLOCATION:
    case MPROF_EVENT_SAMPLE:
    case MPROF_EVENT_THROW:
    case MPROF_EVENT_HANDLE_CREATED:
    case MPROF_EVENT_HANDLE_DESTROYED:
        return of_thread && selection_has_time(s, event->time);
    case MPROF_EVENT_CLAUSE: /* it may catch a throw from inside the window */
    case MPROF_EVENT_GAP:
        return of_thread;
    case MPROF_EVENT_JIT:
        return is_chosen(s, event->jit.method);
    case MPROF_EVENT_FINALIZE_OBJECT_START:
    case MPROF_EVENT_FINALIZE_OBJECT_END:
    case MPROF_EVENT_GC:
    case MPROF_EVENT_GC_RESIZE:
    case MPROF_EVENT_COUNTER_VALUES:
        return selection_has_time(s, event->time);
    default:
        return true;
    }
}

static bool
is_span(unsigned kind)
{
    return kind_is_call(kind) || kind == MPROF_EVENT_WAIT || kind == MPROF_EVENT_BUSY;
}

void
filter_apply(filter *f, const mprof_event *events, size_t count)
{
    const selection *s = f->selection;
    f->events.count = 0;
    if (!map_new_paths(f) ||
        !vector_extend(&f->log->budget, &f->threads, f->log->threads.lives.count))
        return;
    for (size_t i = 0; i < count; i++) {
        mprof_event event = events[i];
        filtered_thread *thread = &f->threads.items[event.thread];
        /* Only these have times that are sure to be in the order of the thread's calls. */
        bool in_order = is_span(event.kind) || event.kind == MPROF_EVENT_ALLOCATION;
        if (!thread->in_window && in_order && event.time >= s->from)
            enter_window(f, event.thread, thread);
        event.path = f->shown_paths.items[event.path];
        if (!is_span(event.kind)) {
            if (!is_reported(f, &event))
                event.flags |= EVENT_FILTERED;
            keep(f, &event);
        } else if (selection_has_thread(s, event.thread)) {
            filter_call(f, thread, &event, events[i].path);
        }
    }
}

size_t
filter_drop_marked(mprof_event *events, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!(events[i].flags & EVENT_FILTERED))
            events[kept++] = events[i];
    return kept;
}
