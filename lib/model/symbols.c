#include "lib/model/symbols.h"

#include "lib/model/method_names.h"
#include "lib/support/options.h"
#include "lib/support/units.h"

#include <inttypes.h>

static uint32_t
add_method(symbols *s, const char *lasting_name, uint32_t flags)
{
    mprof_method method = method_from_name(lasting_name, flags, &s->method_names);
    return vector_push(s->budget, &s->methods, method) ? (uint32_t)s->methods.count - 1 : 0;
}

static uint32_t
add_type(symbols *s, const char *lasting_name)
{
    bool added = vector_push(s->budget, &s->types, (mprof_type){.name = lasting_name});
    return added ? (uint32_t)s->types.count - 1 : 0;
}

void
symbols_init(symbols *s, budget *b, bool objects_name_vtables)
{
    s->budget = b;
    s->last_vtable_time = s->vtables_constant_after = INT64_MIN;
    s->objects_name_vtables = objects_name_vtables;
    strings_init(&s->method_names, b);
    strings_init(&s->type_names, b);
    assemblies_init(&s->assemblies, b);
    add_method(s, "<unknown method>", MPROF_METHOD_UNNAMED);
    add_type(s, "<unknown type>");
}

void
symbols_read_limits(symbols *s, const char *options)
{
    enum { MOST_FRAMES = 32, DEFAULT_CALL_DEPTH = 100 };
    g_autofree char *frames = recorded_option(options, "maxframes");
    g_autofree char *depth = recorded_option(options, "calldepth");
    if (!frames || !parse_count(frames, &s->max_frames) || s->max_frames > MOST_FRAMES)
        s->max_frames = MOST_FRAMES;
    if (!depth || !parse_count(depth, &s->call_depth))
        s->call_depth = DEFAULT_CALL_DEPTH;
}

void
symbols_clear(symbols *s)
{
    for (size_t sort = 0; sort < ADDRESS_SORTS; sort++) {
        bindings_clear(s->budget, &s->bound[sort]);
        intmap_clear(s->budget, &s->unnamed[sort]);
    }
    vector_clear(s->budget, &s->methods);
    vector_clear(s->budget, &s->types);
    vector_clear(s->budget, &s->same_method);
    vector_clear(s->budget, &s->same_type);
    vector_clear(s->budget, &s->class_addresses);
    vector_clear(s->budget, &s->placeholders);
    intmap_clear(s->budget, &s->class_numbers);
    intmap_clear(s->budget, &s->sampled);
    code_map_clear(s->budget, &s->code);
    assemblies_clear(&s->assemblies);
    strings_clear(&s->method_names);
    strings_clear(&s->type_names);
}

static void
define_method(symbols *s, const mprof_event *event)
{
    uint32_t id = (uint32_t)s->methods.count;
    const char *name = strings_intern(&s->method_names, event->jit.name, &id);
    if (id == s->methods.count && !add_method(s, name, 0))
        return;
    bindings_define(s->budget, &s->bound[ADDRESS_OF_METHOD], event->jit.address, event->time, id);
    if (!event->jit.code_size)
        return;
    s->methods.items[id].code_size = event->jit.code_size;
    code_map_define(s->budget, &s->code, event->jit.code_address, event->jit.code_size, event->time,
                    id);
}

static void
define_class(symbols *s, const mprof_event *event)
{
    uint32_t id = (uint32_t)s->types.count;
    const char *name = strings_intern(&s->type_names, event->metadata.name, &id);
    if (id == s->types.count && !add_type(s, name))
        return;
    if (strcmp(name, "System.String") == 0)
        s->string_type = id;
    bindings_define(s->budget, &s->bound[ADDRESS_OF_CLASS], event->metadata.id, event->time, id);
    assemblies_note_class(&s->assemblies, id, event);
}

static void
define_vtable(symbols *s, const mprof_event *event)
{
    uint64_t class_address = event->metadata.class_address;
    uint32_t number = intmap_number(s->budget, &s->class_numbers, class_address);
    if (!number || !vector_extend(s->budget, &s->class_addresses, number))
        return;
    s->class_addresses.items[number - 1] = class_address;
    s->last_vtable_time = MAX(s->last_vtable_time, event->time);
    if (bindings_find(&s->bound[ADDRESS_OF_VTABLE], event->metadata.id, event->time))
        s->vtables_constant_after = s->last_vtable_time;
    bindings_define(s->budget, &s->bound[ADDRESS_OF_VTABLE], event->metadata.id, event->time,
                    number);
}

static bool
types_are_reused(const symbols *s)
{
    return s->bound[ADDRESS_OF_CLASS].reused || s->bound[ADDRESS_OF_VTABLE].reused;
}

void
symbols_define(symbols *s, const mprof_event *event)
{
    bool were_reused = types_are_reused(s);
    if (event->kind == MPROF_EVENT_JIT)
        define_method(s, event);
    else if (event->kind == MPROF_EVENT_CLASS_LOAD)
        define_class(s, event);
    else if (event->kind == MPROF_EVENT_VTABLE_LOAD)
        define_vtable(s, event);
    else if (event->kind == MPROF_EVENT_IMAGE_LOAD || event->kind == MPROF_EVENT_ASSEMBLY_LOAD)
        assemblies_define(&s->assemblies, event);
    if (!were_reused && types_are_reused(s))
        memset(s->recent_types, 0, sizeof s->recent_types);
}

/* Follows a vtable to its class, as far as the definitions go. */
static uint32_t
resolve(const symbols *s, placeholder *use)
{
    uint32_t id = bindings_find(&s->bound[use->sort], use->address, use->time);
    if (!id || use->sort != ADDRESS_OF_VTABLE)
        return id;
    use->sort = ADDRESS_OF_CLASS;
    use->address = s->class_addresses.items[id - 1];
    return bindings_find(&s->bound[ADDRESS_OF_CLASS], use->address, use->time);
}

static const char *
placeholder_name(symbols *s, const placeholder *use)
{
    static const char *const sorts[] = {"method", "class", "vtable"};
    char name[48];
    int length =
        g_snprintf(name, sizeof name, "<unknown %s 0x%" PRIx64 ">", sorts[use->sort], use->address);
    return strings_part(&s->type_names, name, name + length);
}

static uint32_t
resolve_or_stand_in(symbols *s, placeholder use)
{
    uint32_t id = resolve(s, &use);
    if (id || (id = intmap_get(&s->unnamed[use.sort], use.address)) || s->is_final)
        return id;
    const char *name = placeholder_name(s, &use);
    use.id = use.sort == ADDRESS_OF_METHOD ? add_method(s, name, MPROF_METHOD_UNNAMED)
                                           : add_type(s, name);
    use.offset = s->offset;
    if (use.id && vector_push(s->budget, &s->placeholders, use))
        intmap_put(s->budget, &s->unnamed[use.sort], use.address, use.id);
    return use.id;
}

static placeholder
use_of_type(const symbols *s, uint64_t address, int64_t time)
{
    return (placeholder){.sort = s->objects_name_vtables ? ADDRESS_OF_VTABLE : ADDRESS_OF_CLASS,
                         .address = address,
                         .time = time};
}

uint32_t
symbols_find_type(const symbols *s, uint64_t address, int64_t time)
{
    placeholder use = use_of_type(s, address, time);
    return resolve(s, &use);
}

uint32_t
symbols_unusual_type(symbols *s, uint64_t address, int64_t time)
{
    uint32_t id = symbols_find_type(s, address, time);
    if (id && !types_are_reused(s))
        s->recent_types[recent_slot(address)] = (recent_type){address, id};
    return id ? id : resolve_or_stand_in(s, use_of_type(s, address, time));
}

uint32_t
symbols_method(symbols *s, uint64_t address, int64_t time)
{
    placeholder use = {.sort = ADDRESS_OF_METHOD, .address = address, .time = time};
    uint32_t id = bindings_use(&s->bound[ADDRESS_OF_METHOD], address, time);
    return id ? id : resolve_or_stand_in(s, use);
}

uint32_t
symbols_method_at(symbols *s, uint64_t instruction, int64_t time)
{
    uint32_t id = code_map_find(s->budget, &s->code, instruction, time);
    if (!s->is_final) {
        uint32_t before = intmap_get(&s->sampled, instruction);
        s->samples_are_stale |= before && before != id + 1;
        intmap_put(s->budget, &s->sampled, instruction, id + 1);
    }
    return id;
}

uint32_t
symbols_marker(symbols *s, unsigned marker)
{
    static const char *const names[MARKER_COUNT] = {"[native]", "[waiting]", "[callers lost]",
                                                    "[callers cut]", "[callees cut]"};
    uint32_t flags = MPROF_METHOD_MARKER | (marker == MARKER_WAITING ? MPROF_METHOD_WAITS : 0);
    if (!s->markers[marker])
        s->markers[marker] = add_method(s, names[marker], flags);
    return s->markers[marker];
}

static void
finalize_placeholder(symbols *s, placeholder use)
{
    placeholder resolved = use;
    uint32_t id = resolve(s, &resolved);
    if (!id && resolved.sort != use.sort) {
        /* The vtable came late, and its class never: the class's placeholder stands for both. */
        s->offset = use.offset;
        id = resolve_or_stand_in(s, use);
    }
    if (!id) {
        s->first_missing_offset =
            s->missing_names++ ? MIN(s->first_missing_offset, use.offset) : use.offset;
    } else if (use.sort == ADDRESS_OF_METHOD) {
        s->methods.items[use.id] = s->methods.items[id];
        s->calls_are_stale |= !bindings_of(&s->bound[use.sort], use.address)->only_id;
        if (vector_extend(s->budget, &s->same_method, (size_t)use.id + 1))
            s->same_method.items[use.id] = id;
    } else if (vector_extend(s->budget, &s->same_type, (size_t)use.id + 1)) {
        s->types.items[use.id] = s->types.items[id];
        s->same_type.items[use.id] = id;
    }
}

void
symbols_finalize(symbols *s)
{
    assemblies_link(&s->assemblies, s->types.items, s->methods.items, s->methods.count);
    for (size_t i = 0; i < s->placeholders.count; i++)
        finalize_placeholder(s, s->placeholders.items[i]);
    for (size_t i = 0; i < s->sampled.capacity; i++) {
        intmap_slot slot = s->sampled.slots[i];
        s->samples_are_stale |=
            slot.value && slot.value != code_map_find(s->budget, &s->code, slot.key, 0) + 1;
    }
    s->samples_are_stale |= s->sampled.count && s->code.by_start.reused;
    s->calls_are_stale |= s->bound[ADDRESS_OF_METHOD].was_stale;
    s->types_are_stale = types_are_reused(s);
    s->is_final = true;
}
