#include "lib/order/prefetch.h"

#include "lib/input/limits.h"

/* Only one thread can load, so it stays ahead, and another always finds work. */
enum { SLOTS = 16, LOADED_AHEAD = 2, BYTES_FOR_EACH_JOB = 3 << 19 };

typedef struct {
    prefetch_queue *queue;
    os_thread thread;
    call_cache cache;
} worker;

struct prefetch_queue {
    range_loader load;
    void *user;
    const layout *layout;
    decode_mode mode;
    budget *budget;
    size_t most_bytes, worker_count;

    os_monitor monitor; /* guards the rest, but for the workers */
    struct {
        chunk *range;
        size_t bytes;
        bool decoded;
    } slots[SLOTS];
    uint64_t handed_out, begun, loaded; /* range N is in slot N % SLOTS */
    size_t bytes;
    bool loading, ended;

    worker workers[]; /* the first is the caller */
};

/* Each of these works on one range, if that can be done now. Called, and returns, with the lock. */

static bool
try_to_load(prefetch_queue *q)
{
    if (q->ended || q->loading || q->loaded - q->handed_out == SLOTS || q->bytes >= q->most_bytes)
        return false;
    q->loading = true;
    os_unlock(&q->monitor);
    chunk *range = q->load(q->user);
    size_t bytes = 0;
    for (const chunk *c = range; c; c = c->next)
        bytes += c->bytes.count;
    os_lock(&q->monitor);
    q->loading = false;
    q->ended |= !range;
    if (range) {
        size_t slot = q->loaded++ % SLOTS;
        q->slots[slot].range = range;
        q->slots[slot].decoded = false;
        q->bytes += q->slots[slot].bytes = bytes;
    }
    os_wake_all(&q->monitor);
    return true;
}

static bool
try_to_decode(worker *w)
{
    prefetch_queue *q = w->queue;
    if (q->begun == q->loaded)
        return false;
    size_t slot = q->begun++ % SLOTS;
    os_unlock(&q->monitor);
    range_decode(q->slots[slot].range, q->layout, q->mode, &w->cache);
    os_lock(&q->monitor);
    q->slots[slot].decoded = true;
    os_wake_all(&q->monitor);
    return true;
}

static void *
work(void *argument)
{
    worker *w = argument;
    prefetch_queue *q = w->queue;
    os_lock(&q->monitor);
    while (!q->ended || q->begun < q->loaded)
        if (!(q->loaded - q->begun < LOADED_AHEAD && try_to_load(q)) && !try_to_decode(w))
            os_wait(&q->monitor);
    os_unlock(&q->monitor);
    return NULL;
}

prefetch_queue *
prefetch_new(range_loader load, void *user, const layout *format, decode_mode mode, unsigned jobs,
             budget *b)
{
    jobs = MIN(jobs, SLOTS);
    prefetch_queue *q = budget_alloc(b, 1, sizeof *q + jobs * sizeof *q->workers);
    if (!q)
        return NULL;
    *q = (prefetch_queue){load, user, format, mode, b, .worker_count = 1};
    /* What a range decodes to can be several times its size. */
    q->most_bytes = MIN((size_t)jobs * BYTES_FOR_EACH_JOB, b->limit / 64 + 1);
    os_monitor_init(&q->monitor);
    for (worker *w = q->workers; w < q->workers + jobs; w++)
        w->queue = q;
    while (q->worker_count < jobs &&
           os_thread_start(&q->workers[q->worker_count].thread, work, &q->workers[q->worker_count]))
        q->worker_count++;
    return q;
}

void
prefetch_free(prefetch_queue *q)
{
    os_lock(&q->monitor);
    q->ended = true;
    os_wake_all(&q->monitor);
    os_unlock(&q->monitor);
    for (size_t i = 1; i < q->worker_count; i++)
        os_thread_join(q->workers[i].thread);
    while (q->handed_out < q->loaded)
        chunk_free_range(q->slots[q->handed_out++ % SLOTS].range);
    os_monitor_destroy(&q->monitor);
    budget_free(q->budget, q);
}

chunk *
prefetch_next(prefetch_queue *q)
{
    chunk *range = NULL;
    os_lock(&q->monitor);
    while (!range && (!q->ended || q->handed_out < q->loaded)) {
        size_t slot = q->handed_out % SLOTS;
        if (q->handed_out < q->loaded && q->slots[slot].decoded) {
            range = q->slots[slot].range;
            q->bytes -= q->slots[slot].bytes;
            q->handed_out++;
        } else if (!try_to_decode(q->workers) && !try_to_load(q)) {
            os_wait(&q->monitor);
        }
    }
    /* Waking a worker costs a system call, so let it sleep until there is much to do. */
    if (q->loaded - q->handed_out <= SLOTS / 2)
        os_wake_all(&q->monitor);
    os_unlock(&q->monitor);
    return range;
}

void
prefetch_decode_again(prefetch_queue *q, chunk *range)
{
    range_decode(range, q->layout, q->mode, &q->workers->cache);
}
