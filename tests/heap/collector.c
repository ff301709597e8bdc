#include "tests/heap/collector.h"

enum {
    NURSERY = 0x20000000,
    MAJOR = 0x30000000,
    LARGE = 0x40000000,
    SLOT = 256,
    LARGE_SLOT = 0x8000,
    SLOTS = 4000,
    PAUSES = 12,
    ALLOCATIONS_BETWEEN_PAUSES = 150
};

#define OBJECT(array, i) (&g_array_index(array, simulated_object, i))

static unsigned
below(collector *c, unsigned limit)
{
    return (unsigned)g_rand_int_range(c->random, 0, (gint32)limit);
}

static uint64_t
take_slot(GArray *free_slots)
{
    uint64_t address = g_array_index(free_slots, uint64_t, free_slots->len - 1);
    g_array_set_size(free_slots, free_slots->len - 1);
    return address;
}

static uint64_t
bump_past_pinned(collector *c, uint32_t size)
{
    for (size_t i = 0; i < c->objects->len; i++) {
        const simulated_object *other = OBJECT(c->objects, i);
        if (other->address < c->nursery_top + size && c->nursery_top < other->address + other->size)
            c->nursery_top = other->address + other->size;
    }
    c->nursery_top += size;
    return c->nursery_top - size;
}

static uint64_t
type_address(collector *c, const simulated_object *object)
{
    g_autofree char *name = g_strdup_printf("Sim.Type%u", object->type);
    return log_type(c->writer, name);
}

static void
allocate(collector *c)
{
    simulated_object object = {.id = ++c->next_id,
                               .size = 16 + 8 * below(c, 24),
                               .type = below(c, 3),
                               .site = below(c, 5),
                               .space = MPROF_SPACE_NURSERY,
                               .pinned = below(c, 12) == 0,
                               .dropped = below(c, 2) == 0};
    if (below(c, 60) == 0) {
        object.size += 9000;
        object.space = MPROF_SPACE_LARGE;
    }
    object.address = object.space == MPROF_SPACE_LARGE ? take_slot(c->free_large_slots)
                                                       : bump_past_pinned(c, object.size);
    g_autofree char *site = g_strdup_printf("Sim:Site%u ()", object.site);
    log_thread(c->writer, LOG_MAIN_THREAD + 0x100 * below(c, 3));
    uint64_t type = type_address(c, &object);
    log_backtrace(c->writer, site, NULL);
    log_alloc(c->writer, type, object.address, object.size);
    g_array_append_val(c->objects, object);
}

static void
change_references(collector *c)
{
    for (size_t i = 0; i < c->objects->len; i++) {
        OBJECT(c->objects, i)->dropped |= below(c, 8) == 0;
        OBJECT(c->objects, i)->pinned &= below(c, 4) != 0;
    }
}

static void
remove_garbage(collector *c, bool major)
{
    for (guint i = c->objects->len; i--;) {
        const simulated_object *object = OBJECT(c->objects, i);
        if (!object->dropped || (!major && object->space != MPROF_SPACE_NURSERY))
            continue;
        if (object->space != MPROF_SPACE_NURSERY)
            g_array_append_val(object->space == MPROF_SPACE_LARGE ? c->free_large_slots
                                                                  : c->free_slots,
                               object->address);
        g_array_remove_index(c->objects, i);
    }
}

/* Compaction reuses a slot in the very pause that frees it, so the order of the moves matters. */
static GArray *
move_objects(collector *c, bool major)
{
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (size_t i = 0; i < c->objects->len; i++) {
        simulated_object *object = OBJECT(c->objects, i);
        bool compacts = major && object->space == MPROF_SPACE_MAJOR && below(c, 4) == 0;
        if (object->pinned || (object->space != MPROF_SPACE_NURSERY && !compacts))
            continue;
        uint64_t ends[] = {object->address, take_slot(c->free_slots)};
        if (compacts)
            g_array_append_val(c->free_slots, object->address);
        g_array_append_vals(moves, ends, 2);
        object->address = ends[1];
        object->space = MPROF_SPACE_MAJOR;
    }
    return moves;
}

static int
compare_addresses(const void *left, const void *right)
{
    const simulated_object *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* The pinned objects, and the head of the list that a heap shot makes of all. */
static void
write_roots(collector *c)
{
    for (size_t i = 0; i < c->objects->len; i++)
        if (OBJECT(c->objects, i)->pinned || i == 0)
            log_roots(c->writer, &(log_root){.object = OBJECT(c->objects, i)->address}, 1);
}

static void
write_shot(collector *c)
{
    log_heap_start(c->writer);
    for (size_t i = 0; i < c->objects->len; i++) {
        const simulated_object *object = OBJECT(c->objects, i);
        bool is_last = i + 1 == c->objects->len;
        log_reference next = {8, is_last ? 0 : object[1].address};
        log_heap_object(c->writer, type_address(c, object), object->address,
                        object->space == MPROF_SPACE_MAJOR ? SLOT : object->size,
                        object->space != MPROF_SPACE_NURSERY, &next, !is_last);
    }
    log_heap_end(c->writer);
}

static void
collect(collector *c, bool major, bool has_shot)
{
    log_writer *w = c->writer;
    remove_garbage(c, major || has_shot);
    g_autoptr(GArray) moves = move_objects(c, major);
    g_array_sort(c->objects, compare_addresses);
    size_t count = moves->len / 2, early = count / 2;
    log_pause_begin(w, major);
    log_moves(w, (uint64_t *)moves->data, early);
    if (c->logs_roots || has_shot)
        write_roots(c);
    if (has_shot)
        write_shot(c);
    log_moves(w, &g_array_index(moves, uint64_t, 2 * early), count - early); /* as in Mono 4.8 */
    log_pause_end(w, major);
    c->nursery_top = NURSERY;
    simulated_pause pause = {g_array_copy(c->objects), count, major, has_shot};
    g_array_append_val(c->pauses, pause);
}

static GArray *
slots_from(uint64_t start, uint64_t size)
{
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint64_t address = start + SLOTS * size; address > start; address -= size)
        g_array_append_val(slots, address);
    return slots;
}

collector *
collector_run(guint32 seed)
{
    static const unsigned versions[] = {17, 13, 16, 8, 14};
    collector *c = g_new(collector, 1);
    *c = (collector){.writer = log_writer_new(versions[seed % 5], seed % 3 ? 8 : 4),
                     .random = g_rand_new_with_seed(seed),
                     .logs_roots = seed % 2,
                     .objects = g_array_new(FALSE, FALSE, sizeof(simulated_object)),
                     .pauses = g_array_new(FALSE, FALSE, sizeof(simulated_pause)),
                     .free_slots = slots_from(MAJOR, SLOT),
                     .free_large_slots = slots_from(LARGE, LARGE_SLOT),
                     .nursery_top = NURSERY};
    c->writer->tick = 1000;
    c->writer->buffer_limit = 600;
    for (unsigned pause = 1; pause <= PAUSES; pause++) {
        change_references(c);
        for (unsigned i = 0; i < ALLOCATIONS_BETWEEN_PAUSES; i++)
            allocate(c);
        bool major = below(c, 3) == 0; /* Mono 4.8 takes heap shots after minor collections too */
        collect(c, major, pause == PAUSES || below(c, 4) == 0);
    }
    return c;
}

void
collector_free(collector *c)
{
    for (size_t i = 0; i < c->pauses->len; i++)
        g_array_unref(g_array_index(c->pauses, simulated_pause, i).objects);
    g_array_unref(c->pauses);
    g_array_unref(c->objects);
    g_array_unref(c->free_slots);
    g_array_unref(c->free_large_slots);
    g_rand_free(c->random);
    log_writer_free(c->writer);
    g_free(c);
}
