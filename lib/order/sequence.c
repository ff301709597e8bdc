#include "lib/order/sequence.h"

#include "lib/decode/cursor.h"
#include "lib/decode/header.h"
#include "lib/input/spool.h"

bool
sequence_open(sequence *s, bool force, mprof_summary *summary)
{
    window_open(&s->window, &s->source, s->budget, &s->damage, &s->failure);
    s->framer = (framer){.window = &s->window, .layout = &s->layout, .damage = &s->damage};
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
}

bool
sequence_rereads_freely(const sequence *s)
{
    return s->source.seekable && !s->window.gunzip;
}

static bool
load_next_in_file(void *user, chunk *c)
{
    sequence *s = user;
    if (!framer_next(&s->framer, c))
        return false;
    s->source_position = s->source.position;
    if (!s->spooling)
        return true;
    c->place.stored_at = s->spool.size;
    return spool_append(&s->spool, c->bytes.items, c->bytes.count, s->budget->limit, &s->failure);
}

static bool
load_next_in_index(void *user, chunk *c)
{
    sequence *s = user;
    s->reloaded = index_skip(&s->index, s->reloaded, s->mode);
    if (s->reloaded == s->index.entries.count)
        return false;
    const index_entry *entry = &s->index.entries.items[s->reloaded++];
    c->place = (chunk_place){0, entry->stored_at, entry->size, entry->gaps_before};
    uint8_t *bytes = chunk_prepare(c, c->place.size);
    if (!bytes || !source_read_at(s->spooling ? &s->spool : &s->source, bytes, c->place.size,
                                  c->place.stored_at, &s->failure))
        return false;
    return load_u32(bytes + 4) == c->place.size - BUFFER_HEADER_SIZE ||
           fail(&s->failure, MPROF_ERROR_IO,
                "the file changed while it was read (is it being recorded again?)");
}

void
sequence_begin_first_pass(sequence *s, decode_mode mode, bool read_again)
{
    s->layout.origin = framer_find_origin(&s->window);
    s->indexing = read_again;
    s->spooling = read_again && !sequence_rereads_freely(s) && spool_open(&s->spool, &s->failure);
    /* A pipe could block a worker for ever, and a callback is owed the caller's thread. */
    unsigned jobs = s->source.seekable ? s->jobs : 1;
    s->feed = feed_new(load_next_in_file, s, &s->layout, mode, jobs, s->budget);
}

void
sequence_begin_later_pass(sequence *s, decode_mode mode)
{
    if (s->indexing)
        index_sort(&s->index);
    s->indexing = false;
    s->mode = mode;
    s->reloaded = s->chunks_done = 0;
    s->feed = feed_new(load_next_in_index, s, &s->layout, mode, s->jobs, s->budget);
    s->merge = merge_new(&s->index, mode, s->feed, s->budget);
}

void
sequence_end_pass(sequence *s)
{
    g_clear_pointer(&s->spent, chunk_free);
    g_clear_pointer(&s->merge, merge_free);
    g_clear_pointer(&s->feed, feed_free);
}

static bool
next_whole_chunk(sequence *s, run *r)
{
    chunk *c = feed_next(s->feed);
    if (!c)
        return false;
    s->spent = c;
    s->gap_was_passed = c->place.gaps_before != 0;
    if (!vector_reserve(s->budget, &c->records, 1))
        return false;
    if (s->indexing)
        index_add(&s->index, c, s->budget);
    *r = (run){c, c->records.items, c->records.items + c->records.count};
    return true;
}

/* A recycled chunk keeps the memory of its largest buffer. Thousands of idle threads would each
 * hold on to that much for their few events. */
static void
release_spent_chunk(sequence *s)
{
    enum { MANY_OPEN_CHUNKS = 64 };
    if (s->merge && merge_open_chunks(s->merge) > MANY_OPEN_CHUNKS)
        chunk_free(s->spent);
    else
        feed_recycle(s->feed, s->spent);
    s->spent = NULL;
    s->chunks_done++;
}

bool
sequence_next(sequence *s, run *r)
{
    if (s->spent)
        release_spent_chunk(s);
    if (!s->merge)
        return next_whole_chunk(s, r);
    if (!merge_next(s->merge, r))
        return false;
    if (run_ends_chunk(r))
        s->spent = r->chunk;
    return true;
}

bool
sequence_next_braid(sequence *s, braid *b)
{
    if (s->spent)
        release_spent_chunk(s);
    return s->merge && merge_next_braid(s->merge, b);
}

double
sequence_progress(const sequence *s)
{
    if (s->merge)
        return (double)s->chunks_done / (double)MAX(s->index.entries.count, 1);
    return s->source.seekable ? (double)s->source_position / (double)MAX(s->source.size, 1) : -1;
}
