#include "lib/model/assemblies.h"

#include "lib/support/names.h"

void
assemblies_init(assemblies *a, budget *b)
{
    *a = (assemblies){.budget = b};
    strings_init(&a->names, b);
    (void)vector_push(b, &a->guids, "");
    (void)vector_push(b, &a->list, (mprof_assembly){"unknown", "unknown", "unknown"});
}

void
assemblies_clear(assemblies *a)
{
    for (size_t i = 0; i < a->candidates.count; i++)
        vector_clear(a->budget, &a->candidates.items[i]);
    vector_clear(a->budget, &a->candidates);
    vector_clear(a->budget, &a->class_loads);
    vector_clear(a->budget, &a->list);
    vector_clear(a->budget, &a->guids);
    bindings_clear(a->budget, &a->images);
    strings_clear(&a->names);
}

static const char *
keep(assemblies *a, const char *bytes, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)length);
    return strings_part(&a->names, valid, valid + strlen(valid));
}

static void
define_image(assemblies *a, const mprof_event *event)
{
    const char *path = event->metadata.name, *file = path;
    for (const char *at = path; *at; at++)
        if ((*at == '/' || *at == '\\') && at[1]) /* the log may be from Windows */
            file = at + 1;
    uint32_t id = (uint32_t)a->list.count;
    file = *file ? file : "unknown";
    const char *guid = event->count ? event->fields[0].text : "";
    g_autofree char *key = g_strconcat(file, "/", guid, NULL);
    strings_intern(&a->names, key, &id);
    if (id == a->list.count) {
        const char *module = keep(a, file, strlen(file));
        size_t length = strlen(module);
        if (length > 4 && (g_ascii_strcasecmp(module + length - 4, ".dll") == 0 ||
                           g_ascii_strcasecmp(module + length - 4, ".exe") == 0))
            length -= 4;
        mprof_assembly added = {keep(a, module, length), module, keep(a, path, strlen(path))};
        if (!vector_push(a->budget, &a->guids, keep(a, guid, strlen(guid))) ||
            !vector_push(a->budget, &a->list, added))
            return;
    }
    bindings_define(a->budget, &a->images, event->metadata.id, event->time, id);
}

void
assemblies_define(assemblies *a, const mprof_event *event)
{
    if (event->kind == MPROF_EVENT_IMAGE_LOAD) {
        define_image(a, event);
        return;
    }
    /* An assembly need not be named after its file, which one loaded from memory does not have. */
    uint32_t id = bindings_find(&a->images, event->metadata.owner, event->time);
    size_t length = strcspn(event->metadata.name, ",");
    if (id && length)
        a->list.items[id].name = keep(a, event->metadata.name, length);
}

void
assemblies_note_class(assemblies *a, uint32_t type, const mprof_event *event)
{
    (void)vector_push(a->budget, &a->class_loads,
                      (class_load){event->metadata.owner, event->time, type});
}

/* Keys are numbered from 1, for their place in the candidates. */
static void
gather_candidates(assemblies *a, mprof_type *types, string_table *keys, GString *key)
{
    intmap listed = {0}, linked_types = {0};
    for (size_t i = 0; i < a->class_loads.count && !a->budget->exceeded; i++) {
        const class_load *load = &a->class_loads.items[i];
        uint32_t assembly = bindings_find(&a->images, load->image, load->time);
        if (!assembly)
            continue;
        mprof_type *type = &types[load->type];
        bool conflicts = intmap_get(&linked_types, load->type) && type->assembly != assembly;
        type->assembly = conflicts ? 0 : assembly;
        intmap_put(a->budget, &linked_types, load->type, 1);

        uint32_t number = (uint32_t)a->candidates.count + 1;
        name_type_key(type->name, key);
        strings_intern(keys, key->str, &number);
        if (vector_extend(a->budget, &a->candidates, number) &&
            !intmap_get(&listed, intmap_pair(number, assembly)) &&
            vector_push(a->budget, &a->candidates.items[number - 1], assembly))
            intmap_put(a->budget, &listed, intmap_pair(number, assembly), 1);
    }
    intmap_clear(a->budget, &listed);
    intmap_clear(a->budget, &linked_types);
}

void
assemblies_link(assemblies *a, mprof_type *types, mprof_method *methods, size_t method_count)
{
    g_autoptr(GString) key = g_string_new(NULL);
    string_table keys;
    strings_init(&keys, a->budget);
    gather_candidates(a, types, &keys, key);
    for (size_t id = 1; id < method_count && !a->budget->exceeded; id++) {
        mprof_method *method = &methods[id];
        /* The runtime says that every dynamic method is of System.Object. */
        if (!*method->type_name || strcmp(method->wrapper, "dynamic-method") == 0)
            continue;
        name_type_key(method->type_name, key);
        uint32_t number = strings_find(&keys, key->str);
        if (!number)
            continue;
        const candidate_list *list = &a->candidates.items[number - 1];
        method->candidates = list->items;
        method->candidate_count = (uint32_t)list->count;
        method->assembly = list->count == 1 ? list->items[0] : 0;
        a->methods_linked += !(method->flags & MPROF_METHOD_WRAPPER);
    }
    strings_clear(&keys);
    vector_clear(a->budget, &a->class_loads);
}
