/* Well-formed events that make no sense together. Changed bytes seldom get past the decoder;
 * these reach the models behind it. */
#include "tests/support/crafted_logs.h"

#include <mprof/event.h>

enum { EVENTS = 300 };

static unsigned
below(GRand *random, unsigned limit)
{
    return g_rand_int(random) % limit;
}

/* Each of these has few values, so that events collide. */

static uint64_t
any_object(GRand *random)
{
    static const uint64_t areas[] = {0x10000000, 0x10000000, 0x20000000, 0x7f0000000000,
                                     UINT64_MAX - 0xff};
    uint64_t area = areas[below(random, below(random, 8) ? 3 : G_N_ELEMENTS(areas))];
    return area + 16 * below(random, 12);
}

static uint32_t
any_size(GRand *random)
{
    static const uint32_t sizes[] = {16, 16, 24, 32, 48, 8, 3, 9000, 0x80000000, UINT32_MAX};
    return sizes[below(random, below(random, 8) ? 5 : G_N_ELEMENTS(sizes))];
}

static uint64_t
any_thread(GRand *random)
{
    return below(random, 4) * (uint64_t)LOG_MAIN_THREAD;
}

static uint64_t
any_method(log_writer *w, GRand *random)
{
    static const char *const names[] = {"A:Run ()",
                                        "B:Run (int)",
                                        "A:.ctor ()",
                                        "(wrapper alloc) object:AllocSmall (intptr)",
                                        "System.Threading.Monitor:Enter (object)",
                                        "System.Threading.Thread:Sleep (int)"};
    return below(random, 40) ? log_method(w, names[below(random, G_N_ELEMENTS(names))]) : 0x5000;
}

static uint64_t
any_type(log_writer *w, GRand *random)
{
    static const char *const names[] = {"A", "B", "A[]", "System.String"};
    return below(random, 40) ? log_type(w, names[below(random, G_N_ELEMENTS(names))]) : 0x6000;
}

/* The order in which C evaluates arguments is open, so all that an event may need is drawn
 * first: a seed then gives the same log with any compiler. */
typedef struct draw {
    unsigned action, small;
    uint32_t size;
    uint64_t object, other_object, thread, method, type;
} draw;

static draw
draw_values(log_writer *w, GRand *random)
{
    draw d;
    d.action = below(random, 64);
    d.small = below(random, 12);
    d.size = any_size(random);
    d.object = any_object(random);
    d.other_object = any_object(random);
    d.thread = any_thread(random);
    d.method = any_method(w, random);
    d.type = any_type(w, random);
    return d;
}

static void
write_pause(log_writer *w, GRand *random, bool with_shot)
{
    log_pause_begin(w, with_shot);
    for (unsigned i = below(random, 5); i > 0; i--) {
        draw d = draw_values(w, random);
        log_move(w, d.object, d.other_object);
    }
    if (with_shot) {
        log_heap_start(w);
        for (unsigned i = below(random, 12); i > 0; i--) {
            draw d = draw_values(w, random);
            const log_reference references[] = {{16, d.other_object}, {24, d.object + 32}};
            log_heap_object(w, d.type, d.object, d.small ? d.size : 0, 1, references, d.small % 3);
            if (d.action < 24)
                log_roots(w, &(log_root){d.object, d.other_object, d.small % 5, 0}, 1);
        }
        log_heap_end(w);
    }
    log_pause_end(w, with_shot);
}

static void
write_rare_event(log_writer *w, const draw *d)
{
    switch (d->action) {
    case 0:
        log_gc(w, d->small, d->size & 1);
        break;
    case 1:
        log_sync_point(w, d->small % 3);
        break;
    case 2:
        (d->small % 2 ? log_heap_start : log_heap_end)(w);
        break;
    case 3:
        log_move(w, d->object, d->other_object);
        break;
    case 4:
        log_handle_created(w, d->small % 5, d->small % 3, d->object);
        break;
    case 5:
        log_handle_destroyed(w, d->small % 5, d->small % 3);
        break;
    case 6:
        log_finalize_object_start(w, d->object);
        break;
    case 7:
        log_root_register(w, d->object, d->size, d->small, d->small % 2 ? d->type : d->thread, "");
        break;
    case 8:
        log_thread_event(w, d->small % 2 ? LOG_LOAD : LOG_UNLOAD,
                         d->small < 9 ? w->thread : d->thread, NULL);
        break;
    case 9:
        log_thread_event(w, LOG_NAME, d->thread, d->small ? "Worker" : "Profiler Sampler");
        break;
    case 10:
        log_class_event(w, LOG_LOAD, d->type & ~UINT64_C(8), w->image, "Reloaded");
        break;
    case 11:
        log_jit(w, d->method, d->object, d->size, "Reloaded:Run ()");
        break;
    case 12:
        log_clause(w, d->small % 5, 0, d->method, d->object);
        break;
    case 13:
        log_throw(w, d->object);
        break;
    case 14:
        log_sample(w, d->thread, d->small % 2 ? d->method + LOG_CODE_DISTANCE : d->object);
        break;
    default:
        log_monitor(w, 1 + d->small % 3, d->object);
    }
}

static void
write_damage(log_writer *w, const draw *d)
{
    if (d->small == 0)
        log_raw(w, "\x0f", 1);
    log_flush(w);
    if (d->small == 1)
        log_junk(w, "junk", 4);
}

void
craft_nonsense(log_writer *w, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    w->options = "log:calls,alloc,heapshot,sample";
    w->tick = seed % 3 * 100000;
    for (unsigned i = 0; i < EVENTS; i++) {
        draw d = draw_values(w, random);
        if (below(random, 8) == 0)
            log_frames(w, (const uint64_t[]){d.method, log_method(w, "A:Run ()")}, d.small % 3);
        if (d.action < 18)
            write_rare_event(w, &d);
        else if (d.action < 30)
            log_call_event(w, LOG_ENTER, d.method);
        else if (d.action < 40)
            log_call_event(w, d.small ? LOG_LEAVE : LOG_UNWIND, d.method);
        else if (d.action < 52)
            log_alloc(w, d.type, d.object, d.size);
        else if (d.action < 55)
            write_pause(w, random, d.small % 2);
        else if (d.action < 59)
            log_thread(w, d.thread);
        else if (d.action < 62)
            log_wait(w, ((int64_t)d.small - (seed % 2 ? 4 : 0)) * (d.small == 11 ? d.size : 1000));
        else
            write_damage(w, &d);
    }
}
