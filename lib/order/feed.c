#include "lib/order/feed.h"

#include "lib/input/limits.h"
#include "lib/support/os.h"

#include <glib.h>

/* Only one thread can load, so it stays this far ahead, and another always finds work. */
enum { SLOTS = 16, LOADED_AHEAD = 4 };

struct feed {
    feed_loader load;
    void *user;
    const layout *layout;
    decode_mode mode;
    budget *budget;
    os_thread workers[LIMIT_JOBS];
    size_t worker_count;
    seen_methods *seen_by_caller;

    os_monitor monitor; /* guards all below */
    struct {
        chunk *chunk;
        bool decoded;
    } slots[SLOTS];
    uint64_t handed_out, begun, loaded; /* chunk N is in slot N % SLOTS */
    bool loading, ended;
    chunk *spares[SLOTS];
    size_t spare_count;
};

/* Each of these works on one chunk, if that can be done now. Called, and returns, with the lock. */
static bool
try_to_load(feed *f)
{
    if (f->ended || f->loading || f->loaded - f->handed_out == SLOTS)
        return false;
    f->loading = true;
    chunk *c = f->spare_count ? f->spares[--f->spare_count] : NULL;
    os_unlock(&f->monitor);
    if (!c)
        c = chunk_new(f->budget);
    bool loaded = c && f->load(f->user, c);
    os_lock(&f->monitor);
    f->loading = false;
    os_wake_all(&f->monitor);
    if (!loaded) {
        chunk_free(c);
        f->ended = true;
        return true;
    }
    size_t slot = f->loaded++ % SLOTS;
    f->slots[slot].chunk = c;
    f->slots[slot].decoded = false;
    return true;
}

static bool
try_to_decode(feed *f, seen_methods *seen)
{
    if (f->begun == f->loaded)
        return false;
    size_t slot = f->begun++ % SLOTS;
    chunk *c = f->slots[slot].chunk;
    os_unlock(&f->monitor);
    buffer_decode(c, f->layout, f->mode, seen);
    os_lock(&f->monitor);
    f->slots[slot].decoded = true;
    os_wake_all(&f->monitor);
    return true;
}

static void *
work(void *argument)
{
    feed *f = argument;
    seen_methods *seen = seen_methods_new();
    os_lock(&f->monitor);
    while (!f->ended)
        if (!(f->loaded - f->begun < LOADED_AHEAD && try_to_load(f)) && !try_to_decode(f, seen))
            os_wait(&f->monitor);
    os_unlock(&f->monitor);
    g_free(seen);
    return NULL;
}

feed *
feed_new(feed_loader load, void *user, const layout *format, decode_mode mode, unsigned jobs,
         budget *b)
{
    feed *f = g_new(feed, 1);
    *f = (feed){.load = load,
                .user = user,
                .layout = format,
                .mode = mode,
                .budget = b,
                .seen_by_caller = seen_methods_new()};
    os_monitor_init(&f->monitor);
    while (f->worker_count + 1 < jobs && os_thread_start(&f->workers[f->worker_count], work, f))
        f->worker_count++;
    return f;
}

void
feed_free(feed *f)
{
    if (!f)
        return;
    os_lock(&f->monitor);
    f->ended = true;
    os_wake_all(&f->monitor);
    os_unlock(&f->monitor);
    for (size_t i = 0; i < f->worker_count; i++)
        os_thread_join(f->workers[i]);
    while (f->handed_out < f->loaded)
        chunk_free(f->slots[f->handed_out++ % SLOTS].chunk);
    while (f->spare_count)
        chunk_free(f->spares[--f->spare_count]);
    os_monitor_destroy(&f->monitor);
    g_free(f->seen_by_caller);
    g_free(f);
}

chunk *
feed_next(feed *f)
{
    chunk *c = NULL;
    os_lock(&f->monitor);
    while (!c && (!f->ended || f->handed_out < f->loaded)) {
        if (f->handed_out < f->loaded && f->slots[f->handed_out % SLOTS].decoded)
            c = f->slots[f->handed_out++ % SLOTS].chunk;
        else if (!try_to_decode(f, f->seen_by_caller) && !try_to_load(f))
            os_wait(&f->monitor);
    }
    /* Waking a worker costs a system call, so let it sleep until there is much to do. */
    if (f->loaded - f->handed_out == SLOTS / 2)
        os_wake_all(&f->monitor);
    os_unlock(&f->monitor);
    return c;
}

void
feed_recycle(feed *f, chunk *c)
{
    os_lock(&f->monitor);
    if (f->spare_count < SLOTS)
        f->spares[f->spare_count++] = g_steal_pointer(&c);
    os_unlock(&f->monitor);
    chunk_free(c);
}
