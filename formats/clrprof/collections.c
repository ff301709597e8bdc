/* The "b", "u" and "v" lines of a pause. Whatever they do not name dies in the viewer. */
#include "formats/clrprof/writer.h"

#include <glib.h>

enum {
    MINOR = 0,
    MAJOR = 2,
    LONGEST_SPAN = 1 << 30, /* the viewer does not clear a dead stretch of 4 GiB */
    GRANULE_BITS = 14,
    LEFT = 1,
    ENTERED = 2
};

/* The viewer sorts the survivors in a way that is fast only if they ascend. So "v" spans are
 * offered in ascending order, and the sorted moves are written in between. */
typedef struct {
    clrprof_writer *writer;
    size_t moves_written;
    uint64_t span_start, span_end;
} survivors;

static void
write_ranges(clrprof_writer *w, const char *start, unsigned generation, const uint64_t *lengths)
{
    static const unsigned generations[] = {
        [MPROF_SPACE_NURSERY] = 0, [MPROF_SPACE_MAJOR] = 2, [MPROF_SPACE_LARGE] = 3};
    text_string(&w->out, start); /* whether it was induced is not logged */
    put_number(&w->out, generation);
    for (unsigned id = MPROF_SPACE_NURSERY; id <= MPROF_SPACE_LARGE; id++) {
        const packed_space *space = &w->addresses.spaces[id];
        uint64_t length = MIN(lengths[id], space->size), done = 0;
        do {
            uint64_t piece = MIN(length - done, LONGEST_SPAN);
            put_address(&w->out, space->start + done);
            put_number(&w->out, piece);
            put_number(&w->out, piece);
            put_number(&w->out, generations[id]);
            done += piece;
        } while (done < length);
    }
    end_line(&w->out);
}

static bool
viewer_holds(const clrprof_writer *w, uint32_t size, unsigned flags)
{
    if (size < SMALLEST_TRACKED_OBJECT || (flags & MPROF_OBJECT_FILTERED))
        return false;
    return (flags & MPROF_OBJECT_ALLOCATION_LOGGED) ||
           (w->shot_was_introduced && !(flags & MPROF_OBJECT_FIRST_SEEN));
}

static void
write_moves_below(survivors *s, uint64_t address)
{
    clrprof_writer *w = s->writer;
    for (; s->moves_written < w->moves.count && w->moves.items[s->moves_written].to < address;
         s->moves_written++) {
        const packed_move *move = &w->moves.items[s->moves_written];
        text_char(&w->out, 'u');
        put_address(&w->out, move->from);
        put_address(&w->out, move->to);
        put_number(&w->out, move->size);
        end_line(&w->out);
    }
}

static void
write_span(survivors *s)
{
    text *out = &s->writer->out;
    if (s->span_start == s->span_end)
        return;
    write_moves_below(s, s->span_start);
    text_char(out, 'v');
    put_address(out, s->span_start);
    put_number(out, s->span_end - s->span_start);
    end_line(out);
    s->span_start = s->span_end;
}

static inline void
keep_span(survivors *s, uint64_t start, uint64_t length)
{
    if (start != s->span_end || s->span_end - s->span_start >= LONGEST_SPAN) {
        write_span(s);
        s->span_start = start;
    }
    s->span_end = start + length;
}

static void
keep_whole_space(survivors *s, unsigned id)
{
    const packed_space *space = &s->writer->addresses.spaces[id];
    for (uint64_t done = 0; done < space->size; done += LONGEST_SPAN)
        keep_span(s, space->start + done, MIN(space->size - done, LONGEST_SPAN));
}

static void
keep_unmoved_objects(survivors *s, unsigned id)
{
    clrprof_writer *w = s->writer;
    const address_map *map = &w->addresses;
    const packed_space *space = &map->spaces[id];
    mprof_object object;
    for (size_t i = space->first_region; i < space->end_region;
         i = address_region_from(map, space, object.address)) {
        const mprof_region region = map->regions[i];
        for (uint64_t next = region.start;; next = object.address + 1) {
            if (!mprof_heap_seek(w->job->heap, next, &object))
                return;
            uint64_t distance = object.address - region.start;
            if (distance >= region.size)
                break;
            if (object.space == id && !(object.flags & MPROF_OBJECT_MOVED) &&
                viewer_holds(w, object.size, object.flags))
                keep_span(s, map->packed_starts[i] + address_scaled(map, distance),
                          viewer_size(object.size));
        }
    }
}

/* A radix sort, since a comparison for each step would cost more than writing the moves. */
static void
sort_by_destination(clrprof_writer *w)
{
    enum { DIGIT_BITS = 12, DIGITS = 1 << DIGIT_BITS };
    size_t count = w->moves.count;
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= w->moves.items[i].to ^ w->moves.items[0].to;
    if (!varying || !vector_reserve(w->defined.memory, &w->spare_moves, count))
        return;
    for (unsigned shift = (unsigned)__builtin_ctzll(varying); shift < 64 && varying >> shift;
         shift += DIGIT_BITS) {
        uint32_t places[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            places[(w->moves.items[i].to >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (size_t i = 0; i < count; i++)
            w->spare_moves.items[places[(w->moves.items[i].to >> shift) % DIGITS]++] =
                w->moves.items[i];
        move_list sorted = w->spare_moves;
        w->spare_moves = w->moves;
        w->moves = sorted;
        w->moves.count = count;
    }
}

static int
compare_sequence(const void *left, const void *right, void *unused)
{
    (void)unused;
    return COMPARE(((const packed_move *)left)->sequence, ((const packed_move *)right)->sequence);
}

/* Of two moves to one place the later must win, so such a batch stays as it happened. */
static void
sort_batch(clrprof_writer *w)
{
    sort_by_destination(w);
    for (size_t i = 1; i < w->moves.count; i++) {
        if (w->moves.items[i - 1].to + w->moves.items[i - 1].size > w->moves.items[i].to) {
            vector_sort(&w->moves, compare_sequence, NULL);
            break;
        }
    }
}

/* Notes the granules of one end of a move, and tells whether one is the other end of any. */
static bool
mark_granules(clrprof_writer *w, uint64_t address, uint32_t size, uint32_t role)
{
    bool conflicts = false;
    for (uint64_t granule = address >> GRANULE_BITS;
         granule <= (address + size - 1) >> GRANULE_BITS; granule++) {
        uint32_t roles = intmap_get(&w->granules, granule);
        conflicts |= (roles & ~role) != 0;
        if (!(roles & role))
            intmap_put(w->defined.memory, &w->granules, granule, roles | role);
    }
    return conflicts;
}

static bool
mark_both_ends(clrprof_writer *w, const packed_move *move)
{
    bool source_conflicts = mark_granules(w, move->from, move->size, LEFT);
    return mark_granules(w, move->to, move->size, ENTERED) || source_conflicts;
}

static void
start_batch(survivors *s)
{
    s->writer->moves.count = s->moves_written = 0;
    intmap_clear(s->writer->defined.memory, &s->writer->granules);
}

/* The viewer applies moves one by one. So a move may only be sorted with those that it cannot
 * disturb: all but the last batch are written here. */
static void
gather_moves(survivors *s, const mprof_pause *pause)
{
    clrprof_writer *w = s->writer;
    start_batch(s);
    for (size_t i = 0; i < pause->move_count; i++) {
        const mprof_move *move = &pause->moves[i];
        if (!viewer_holds(w, move->size, move->flags))
            continue;
        packed_move packed = {address_pack(&w->addresses, move->to, move->to_space),
                              address_pack(&w->addresses, move->from, move->from_space), move->size,
                              (uint32_t)i};
        if (mark_both_ends(w, &packed)) {
            sort_batch(w);
            write_moves_below(s, UINT64_MAX);
            start_batch(s);
            mark_both_ends(w, &packed);
        }
        (void)vector_push(w->defined.memory, &w->moves, packed);
    }
    sort_batch(w);
}

/* Without a pause, everything survives. */
static void
write_survivors(clrprof_writer *w, unsigned generation, const mprof_pause *pause)
{
    survivors s = {.writer = w};
    start_batch(&s);
    if (pause)
        gather_moves(&s, pause);
    for (unsigned id = MPROF_SPACE_NURSERY; id <= MPROF_SPACE_LARGE; id++) {
        if (pause && (id == MPROF_SPACE_NURSERY || pause->exact))
            keep_unmoved_objects(&s, id);
        else if (id == MPROF_SPACE_NURSERY || generation == MAJOR)
            keep_whole_space(&s, id);
    }
    write_span(&s);
    write_moves_below(&s, UINT64_MAX);
}

static void
write_collection(clrprof_writer *w, unsigned generation, const mprof_pause *pause, bool tells_fates)
{
    uint64_t whole[4] = {0, UINT64_MAX, UINT64_MAX, UINT64_MAX}, in_use[4];
    /* The opening ranges are the Summary's sizes, but in a minor collection they are also all
     * that keeps the old spaces alive, unless a heap shot names their survivors. */
    uint64_t old_kept = tells_fates && pause->exact ? 0 : UINT64_MAX;
    for (unsigned id = 0; id <= MPROF_SPACE_LARGE; id++)
        in_use[id] =
            generation == MINOR && id != MPROF_SPACE_NURSERY ? old_kept : pause->bytes_before[id];
    write_tick(w, pause->time);
    write_ranges(w, "b 1 0", generation, in_use);
    write_survivors(w, generation, tells_fates ? pause : NULL);
    write_ranges(w, "b 0 0", generation, whole);
}

void
write_collections(clrprof_writer *w, const mprof_pause *pause)
{
    /* Moves prove a collection even where its own events are missing. */
    uint64_t count = (uint64_t)pause->minor_collections + pause->major_collections;
    count = MAX(count, pause->move_count != 0);
    for (uint64_t i = 1; i <= count; i++) {
        bool is_major = count - i < pause->major_collections;
        write_collection(w, is_major ? MAJOR : MINOR, pause, i == count);
    }
    if (count)
        w->live_is_upper_bound = !pause->exact;
}
