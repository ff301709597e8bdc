#include "lib/order/sequence.h"

#include "lib/decode/cursor.h"
#include "lib/decode/header.h"
#include "lib/input/spool.h"

enum {
    MOST_CHUNKS_IN_RANGE = 256,
    MOST_OTHER_BYTES = 96 << 10, /* which decode to several times their size */
    MOST_SPOOLED_IF_UNLIKELY = 32 << 20
};

bool
sequence_open(sequence *s, bool force, mprof_summary *summary)
{
    chunk_pool_init(&s->pool, s->budget);
    window_open(&s->window, &s->source, s->budget, &s->damage, &s->failure);
    s->framer = (framer){&s->window, &s->layout, &s->pool, .damage = &s->damage};
    s->reorder.framer = &s->framer;
    s->clock = (log_clock){.layout = &s->layout, .budget = s->budget, .damage = &s->damage};
    return header_read(&s->window, force, summary, &s->layout);
}

void
sequence_close(sequence *s)
{
    sequence_end_pass(s);
    index_clear(&s->index, s->budget);
    window_close(&s->window);
    source_close(&s->spool);
    source_close(&s->source);
    if (s->pool.budget)
        chunk_pool_destroy(&s->pool);
}

static bool
needs_spool(const sequence *s)
{
    return !window_is_plain_file(&s->window);
}

/* A spool that is unlikely to be read is not worth much disk, nor a failure. */
static bool
spool(sequence *s, chunk *c)
{
    bool is_optional = s->reread == REREAD_UNLIKELY;
    mprof_error ignored = {0}, *failure = is_optional ? &ignored : &s->failure;
    c->place.stored_at = s->spool.size;
    if ((s->spool.owns_fd || spool_open(&s->spool, failure)) &&
        spool_append(&s->spool, c->bytes.items, c->bytes.count,
                     is_optional ? MOST_SPOOLED_IF_UNLIKELY : s->budget->limit, failure))
        return true;
    source_close(&s->spool);
    s->spool = (source){0};
    s->reread = REREAD_NEVER;
    return is_optional;
}

static chunk *
load_next_in_file(sequence *s)
{
    chunk *c = reorder_next(&s->reorder);
    s->source_position = s->source.position;
    if (c && s->reread != REREAD_NEVER && needs_spool(s) && !spool(s, c))
        g_clear_pointer(&c, chunk_free);
    if (!c)
        return NULL;
    c->place.number = s->loaded++;
    c->place.period = s->clock.period;
    c->place.wraps = s->clock.wraps;
    return c;
}

static chunk *
load_next_in_index(sequence *s)
{
    if (s->loaded == s->index.entries.count)
        return NULL;
    const index_entry *entry = &s->index.entries.items[s->loaded++];
    chunk *c = chunk_new(&s->pool, entry->size);
    if (c &&
        source_read_at(needs_spool(s) ? &s->spool : &s->source, c->bytes.items, entry->size,
                       entry->stored_at, &s->failure) &&
        (load_u32(c->bytes.items + 4) == entry->size - BUFFER_HEADER_SIZE ||
         fail(&s->failure, MPROF_ERROR_IO,
              "the file changed while it was read (is it being recorded again?)"))) {
        c->place = (chunk_place){0,
                                 entry->stored_at,
                                 entry->size,
                                 entry->gaps_before,
                                 entry->number,
                                 entry->wraps,
                                 entry->period};
        c->thread_id = load_u64(c->bytes.items + 32) & s->layout.pointer_mask;
        return c;
    }
    chunk_free(c);
    s->loaded = (uint32_t)s->index.entries.count;
    return NULL;
}

/* The longer a range of calls, the fewer nodes are left to graft. */
static chunk *
load_range(void *user)
{
    sequence *s = user;
    size_t bytes = 0, other_bytes = 0, count = 0;
    chunk *first = NULL, **link = &first, *c;
    while (s->failure.status == MPROF_OK &&
           (c = s->merge ? load_next_in_index(s) : load_next_in_file(s))) {
        bool has_calls =
            c->bytes.count > BUFFER_HEADER_SIZE && (c->bytes.items[BUFFER_HEADER_SIZE] & 0xf) == 3;
        *link = c;
        link = &c->next;
        bytes += c->bytes.count;
        if (s->mode.calls < CALLS_ADDED_UP || !has_calls)
            other_bytes += c->bytes.count;
        if (bytes >= s->range_bytes || other_bytes >= MOST_OTHER_BYTES ||
            ++count == MOST_CHUNKS_IN_RANGE)
            break;
    }
    return first;
}

/* False if the workers' results cannot stand. */
static bool
follow_clock(sequence *s, chunk *first)
{
    enum { MOST_CORRECTIONS = 2 }; /* the period, and the wraps */
    bool stands = true;
    for (chunk *c = first; c; c = c->next) {
        for (int i = 0; i < MOST_CORRECTIONS && !clock_confirms_place(&s->clock, c); i++) {
            buffer_decode(c, &s->layout);
            stands = false;
        }
        stands &= clock_advance(&s->clock, c);
    }
    return stands;
}

static void
decode_again(sequence *s, chunk *first)
{
    for (chunk *c = first; c; c = c->next)
        buffer_decode(c, &s->layout);
}

static void
decode_one_by_one(sequence *s, chunk *first)
{
    for (chunk *c = first; c; c = c->next) {
        chunk *next = g_steal_pointer(&c->next);
        /* First uses would not be found a second time. */
        bool has_tree = c->tree != NULL;
        if (has_tree)
            prefetch_decode_again(s->queue, c);
        if (!has_tree || !s->check(s->user, c, false))
            buffer_decode(c, &s->layout);
        c->next = next;
    }
}

static chunk *
next_chunk(void *user)
{
    sequence *s = user;
    if (!s->range && s->queue && (s->range = prefetch_next(s->queue))) {
        bool has_sound_clock = s->merge || follow_clock(s, s->range);
        if (!has_sound_clock)
            decode_again(s, s->range);
        if (!s->check(s->user, s->range, true) && has_sound_clock)
            decode_one_by_one(s, s->range);
    }
    chunk *c = s->range;
    if (c)
        s->range = g_steal_pointer(&c->next);
    return c;
}

void
sequence_begin_pass(sequence *s, decode_mode mode, reread_chance reread, range_check check,
                    void *user)
{
    bool is_first = !s->check;
    s->check = check;
    s->user = user;
    s->mode = mode;
    s->loaded = 0;
    s->chunks_done = 0;
    if (is_first) {
        s->layout.origin = framer_find_origin(&s->window);
        s->reread = reread;
    } else {
        if (s->indexing)
            index_sort(&s->index);

        s->merge = merge_new(&s->index, next_chunk, s, s->budget);
    }
    if ((s->clock.has_stepped_back || !s->range_bytes) && mode.calls >= CALLS_ADDED_UP)
        s->mode.calls = CALLS_AS_RECORDS;
    s->indexing = is_first && reread != REREAD_NEVER;
    /* A pipe could block a worker for ever, and a callback is owed the caller's thread. */
    unsigned jobs = s->source.seekable || !is_first ? s->jobs : 1;
    s->queue = prefetch_new(load_range, s, &s->layout, s->mode, jobs, s->budget);
}

void
sequence_end_pass(sequence *s)
{
    g_clear_pointer(&s->queue, prefetch_free);
    g_clear_pointer(&s->spent, chunk_free);
    g_clear_pointer(&s->range, chunk_free_range);
    g_clear_pointer(&s->merge, merge_free);
    reorder_clear(&s->reorder);
    clock_clear(&s->clock);
    chunk_pool_empty(&s->pool);
}

static bool
next_whole_chunk(sequence *s, run *r)
{
    chunk *c = s->spent = next_chunk(s);
    if (!c || !vector_reserve(s->budget, &c->records, 1))
        return false;
    s->gap_was_passed = c->place.gaps_before != 0;
    if (s->indexing)
        index_add(&s->index, c, s->budget);
    *r = (run){c, c->records.items, c->records.items + c->records.count};
    return true;
}

bool
sequence_next(sequence *s, run *r)
{
    s->chunks_done += s->spent != NULL;
    g_clear_pointer(&s->spent, chunk_free);
    if (!s->merge)
        return next_whole_chunk(s, r);
    if (!merge_next(s->merge, r))
        return false;
    if (run_ends_chunk(r))
        s->spent = r->chunk;
    return true;
}

bool
sequence_next_parallel(sequence *s, parallel_runs *found)
{
    return s->merge && !s->gap_was_passed && merge_next_parallel(s->merge, found);
}

double
sequence_progress(const sequence *s)
{
    if (s->merge)
        return (double)s->chunks_done / (double)MAX(s->index.entries.count, 1);
    return s->source.seekable ? (double)s->source_position / (double)MAX(s->source.size, 1) : -1;
}
