#include "lib/model/threads.h"

#include "lib/decode/chunk.h"
#include "lib/input/limits.h"

/* Old samples do not say whose they are. */
#define UNRECORDED_ID UINT64_MAX

void
threads_init(threads *t, paths *p, bool profiler_has_id_zero)
{
    *t = (threads){.paths = p, .profiler_has_id_zero = profiler_has_id_zero};
    strings_init(&t->names, p->budget);
    (void)vector_extend(p->budget, &t->lives, 1);
}

void
threads_clear(threads *t)
{
    budget *b = t->paths->budget;
    for (size_t i = 0; i < t->series.count; i++)
        vector_clear(b, &t->series.items[i].lives);
    vector_clear(b, &t->series);
    vector_clear(b, &t->lives);
    intmap_clear(b, &t->series_by_id);
    strings_clear(&t->names);
}

void
threads_rewind(threads *t)
{
    for (size_t i = 0; i < t->series.count; i++) {
        thread_series *series = &t->series.items[i];
        series->lives_begun = series->current = series->gaps_seen = 0;
        series->over = false;
    }
}

static uint32_t
add_life(threads *t, thread_series *series)
{
    /* Time order can put an event after an end that it preceded in the file. */
    if (t->is_final && series->lives.count)
        return series->lives.items[series->lives.count - 1];
    uint32_t id = (uint32_t)t->lives.count;
    if (id > LIMIT_THREADS)
        return fail_past_limit(t->paths->failure, "threads", LIMIT_THREADS);
    thread_life life = {.info = {.root = paths_add_root(t->paths, id),
                                 .system_id = series->system_id,
                                 .first_time = INT64_MAX,
                                 .last_time = INT64_MIN,
                                 .of_profiler = t->profiler_has_id_zero && series->system_id == 0},
                        .end_time = INT64_MAX,
                        .name_time = INT64_MIN};
    if (series->system_id == UNRECORDED_ID) {
        life.info.name = "[thread not recorded]";
        life.info.system_id = 0;
    }
    budget *b = t->paths->budget;
    return vector_push(b, &t->lives, life) && vector_push(b, &series->lives, id) ? id : 0;
}

static thread_series *
find_or_add_series(threads *t, uint64_t system_id)
{
    budget *b = t->paths->budget;
    uint32_t place = intmap_get(&t->series_by_id, system_id);
    if (!place) {
        place = (uint32_t)t->series.count + 1;
        if (!vector_push(b, &t->series, (thread_series){.system_id = system_id}) ||
            !intmap_put(b, &t->series_by_id, system_id, place))
            return NULL;
    }
    return &t->series.items[place - 1];
}

void
threads_begin_next_life(threads *t, thread_series *series)
{
    if (series->lives_begun == series->lives.count && !add_life(t, series))
        return;
    series->lives_begun = MIN(series->lives_begun + 1, series->lives.count);
    series->current = series->lives.items[series->lives_begun - 1];
    series->over = false;
}

thread_series *
threads_series(threads *t, uint64_t system_id)
{
    thread_series *series = find_or_add_series(t, system_id);
    if (series && !series->current)
        threads_begin_next_life(t, series);
    return series && series->current ? series : NULL;
}

bool
threads_event_shows_life(const thread_series *series, unsigned kind, const mprof_event *event)
{
    if (kind == MPROF_EVENT_THREAD_START || kind == MPROF_EVENT_THREAD_NAME)
        return event->metadata.id == series->system_id;
    return kind == MPROF_EVENT_ENTER || kind == TREE_BEGIN || kind == MPROF_EVENT_ALLOCATION;
}

/* The place of the first life that had not ended by then. */
static size_t
place_at(const threads *t, const thread_series *series, int64_t time)
{
    size_t low = 0, high = series->lives.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (t->lives.items[series->lives.items[middle]].end_time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t
threads_find(const threads *t, uint64_t system_id, int64_t time)
{
    uint32_t series_place = intmap_get(&t->series_by_id, system_id);
    if (!series_place)
        return 0;
    const thread_series *series = &t->series.items[series_place - 1];
    size_t place = place_at(t, series, time);
    return place < series->lives.count ? series->lives.items[place] : 0;
}

static void
widen(mprof_thread *info, int64_t time)
{
    info->first_time = MIN(info->first_time, time);
    info->last_time = MAX(info->last_time, time);
}

uint32_t
threads_sampled(threads *t, uint64_t system_id, int64_t time)
{
    system_id = system_id ? system_id : UNRECORDED_ID;
    uint32_t id = threads_find(t, system_id, time);
    if (!id) {
        thread_series *series = find_or_add_series(t, system_id);
        id = series ? add_life(t, series) : 0;
    }
    if (id && !t->is_final && !t->lives.items[id].has_own_events)
        widen(&t->lives.items[id].info, time);
    return id;
}

void
threads_note_time(threads *t, uint32_t thread, int64_t time)
{
    thread_life *life = &t->lives.items[thread];
    if (!life->has_own_events)
        life->info.first_time = life->info.last_time = time;
    life->has_own_events = true;
    if (life->end_time == INT64_MAX)
        widen(&life->info, time);
}

static bool
is_profilers_name(const char *name)
{
    static const char *const names[] = {"Profiler Sampler", "Profiler Helper", "Profiler Dumper",
                                        "Profiler Writer"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

void
threads_note(threads *t, const mprof_event *event)
{
    bool own = t->lives.items[event->thread].info.system_id == event->metadata.id;
    uint32_t id = own ? event->thread : threads_sampled(t, event->metadata.id, event->time);
    if (!id)
        return;
    thread_life *life = &t->lives.items[id];
    if (event->kind == MPROF_EVENT_THREAD_START) {
        life->started = true;
    } else if (event->kind == MPROF_EVENT_THREAD_END) {
        life->ended = true;
        if (own)
            life->end_time = MIN(life->end_time, event->time);
    } else if (event->time >= life->name_time && *event->metadata.name) {
        life->name_time = event->time;
        life->info.name = strings_intern(&t->names, event->metadata.name, NULL);
        life->info.of_profiler |= is_profilers_name(life->info.name);
    }
}

static int
compare_starts(const void *left, const void *right, void *lives)
{
    const mprof_thread *a = &((thread_life *)lives)[*(const uint32_t *)left].info;
    const mprof_thread *b = &((thread_life *)lives)[*(const uint32_t *)right].info;
    return a->of_profiler != b->of_profiler ? COMPARE(a->of_profiler, b->of_profiler)
                                            : COMPARE(a->first_time, b->first_time);
}

int
threads_finalize(threads *t)
{
    t->is_final = true;
    VECTOR(uint32_t) order = {0};
    bool any_started = false, all_ended = true;
    for (uint32_t id = 1; id < t->lives.count; id++) {
        thread_life *life = &t->lives.items[id];
        any_started |= life->started;
        all_ended &= !life->started || life->ended;
        (void)vector_push(t->paths->budget, &order, id);
    }
    vector_sort(&order, compare_starts, t->lives.items);
    for (uint32_t i = 0; i < order.count; i++) {
        mprof_thread *info = &t->lives.items[order.items[i]].info;
        info->number = i + 1;
        if (info->first_time > info->last_time)
            info->first_time = info->last_time = 0;
    }
    vector_clear(t->paths->budget, &order);
    return any_started ? all_ended : -1;
}
