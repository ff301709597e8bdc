/* One heap shot in V8's format, for the Memory panel of Chrome's DevTools.
 *
 * Made-up nodes come before the objects: the root, a group for each kind of root and, in that,
 * one for each class or thread that holds some. */
#include "formats/builtin.h"
#include "formats/common/frames.h"
#include "formats/common/heapshot_choice.h"
#include "formats/common/output.h"
#include "lib/support/intmap.h"
#include "lib/support/json.h"
#include "lib/support/vector.h"

#include <glib.h>

/* These follow the lists in "meta". */
enum { NODE_FIELDS = 7, NODE_OBJECT = 3, NODE_SYNTHETIC = 9, EDGE_ELEMENT = 1, EDGE_PROPERTY = 2 };
enum { ARRAY_HEADER_WORDS = 4 };

static const char meta[] =
    "{\n"
    "\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\",\"trace_node_id\","
    "\"detachedness\"],\n"
    "\"node_types\":[[\"hidden\",\"array\",\"string\",\"object\",\"code\",\"closure\",\"regexp\","
    "\"number\",\"native\",\"synthetic\",\"concatenated string\",\"sliced string\",\"symbol\","
    "\"bigint\",\"object shape\"],\"string\",\"number\",\"number\",\"number\",\"number\","
    "\"number\"],\n"
    "\"edge_fields\":[\"type\",\"name_or_index\",\"to_node\"],\n"
    "\"edge_types\":[[\"context\",\"element\",\"property\",\"internal\",\"hidden\",\"shortcut\","
    "\"weak\"],\"string_or_number\",\"node\"],\n"
    "\"trace_function_info_fields\":[],\"trace_node_fields\":[],\"sample_fields\":[],\n"
    "\"location_fields\":[\"object_index\",\"script_id\",\"line\",\"column\"]}";

typedef struct {
    uint32_t name, edge_count;
} group;

typedef struct {
    uint32_t from, to; /* a group, and a group or an object */
    bool to_object;
    uint32_t name; /* of a static field, or 0 */
} group_edge;

typedef struct {
    uint32_t name; /* 0 until it is needed */
    bool is_array;
} type_entry;

typedef struct {
    const mprof_log *log;
    mprof_heap *heap;
    const char *note; /* on fields without names */
    uint32_t shot_number;
    budget *memory; /* NULL until the shot has come */
    VECTOR(group) groups;
    VECTOR(group_edge) group_edges;
    VECTOR(type_entry) types;
    intmap field_names, offset_names; /* by the address of the library's name, and by offset */
    string_pool pool;
    VECTOR(const char *) strings;
    json json;
    text out;
} snapshot;

/* Takes the string, and returns its index. */
static uint32_t
add_string(snapshot *s, char *string)
{
    uint32_t index = (uint32_t)s->strings.count;
    const char *copy = string_pool_take(s->memory, &s->pool, string);
    (void)vector_push(s->memory, &s->strings, copy);
    return index;
}

/* 0 for NULL. */
static uint32_t
field_name(snapshot *s, const char *field)
{
    uint32_t name = intmap_get(&s->field_names, (uintptr_t)field);
    if (field && !name) {
        name = add_string(s, g_strdup(field));
        intmap_put(s->memory, &s->field_names, (uintptr_t)field, name);
    }
    return name;
}

static void
link_group(snapshot *s, group_edge edge)
{
    if (!s->memory->exceeded && vector_push(s->memory, &s->group_edges, edge))
        s->groups.items[edge.from].edge_count++;
}

static uint32_t
add_group(snapshot *s, char *name)
{
    uint32_t index = (uint32_t)s->groups.count;
    group added = {.name = add_string(s, name)};
    (void)vector_push(s->memory, &s->groups, added);
    return index;
}

static char *
holder_name(const snapshot *s, const mprof_shot_root *root)
{
    g_autofree char *thread = root->type ? NULL : thread_title(s->log, root->thread);
    return g_strconcat(mprof_root_kind_name(root->kind), " of ",
                       thread ? thread : mprof_log_type(s->log, root->type)->name, NULL);
}

static int
compare_group_edges(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const group_edge *a = left, *b = right;
    return COMPARE(a->from, b->from);
}

static void
group_roots(snapshot *s, const mprof_shot *shot)
{
    uint32_t top = add_group(s, g_strdup("")), of_kind = top, holder = top;
    for (uint32_t i = 0; i < shot->root_count; i++) {
        const mprof_shot_root *root = &shot->roots[i];
        bool new_kind = !i || root->kind != root[-1].kind;
        if (new_kind) {
            of_kind = add_group(s, g_strdup_printf("(%s roots)", mprof_root_kind_name(root->kind)));
            link_group(s, (group_edge){.from = top, .to = of_kind});
        }
        if (!root->type && !root->thread) {
            holder = of_kind;
        } else if (new_kind || root->type != root[-1].type || root->thread != root[-1].thread) {
            holder = add_group(s, holder_name(s, root));
            link_group(s, (group_edge){.from = of_kind, .to = holder});
        }
        uint32_t name = field_name(s, mprof_heap_static_name(s->heap, root, &s->note));
        link_group(s, (group_edge){holder, root->object, true, name});
    }
    vector_sort(&s->group_edges, compare_group_edges, NULL);
}

static void
write_row(snapshot *s, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        json_count(&s->json, NULL, numbers[i]);
    text_char(&s->out, '\n');
}

static const type_entry *
type_of(snapshot *s, const mprof_shot_object *object)
{
    type_entry *type = &s->types.items[object->type];
    if (!type->name) {
        const char *name = mprof_log_type(s->log, object->type)->name;
        *type = (type_entry){add_string(s, g_strdup(name)), g_str_has_suffix(name, "]")};
    }
    return type;
}

/* As in V8, the root's id is 1 and an object's is odd. Arrays and strings are plain objects here,
 * because DevTools hides the class of its own kinds, and moves their sizes to their owners. */
static void
write_nodes(snapshot *s, const mprof_shot *shot)
{
    for (size_t i = 0; i < s->groups.count; i++) {
        const group *g = &s->groups.items[i];
        uint64_t node[NODE_FIELDS] = {NODE_SYNTHETIC, g->name, i ? i * 2 : 1, 0, g->edge_count};
        write_row(s, node, NODE_FIELDS);
    }
    for (uint32_t i = 0; i < shot->object_count; i++) {
        const mprof_shot_object *object = &shot->objects[i];
        mprof_object known;
        bool found =
            mprof_heap_seek(s->heap, object->address, &known) && known.address == object->address;
        uint64_t node[NODE_FIELDS] = {NODE_OBJECT, type_of(s, object)->name,
                                      found ? known.id * 2 + 1 : (s->groups.count + i) * 2,
                                      object->size,
                                      object[1].first_reference - object->first_reference};
        write_row(s, node, NODE_FIELDS);
    }
}

static void
write_edge(snapshot *s, uint32_t type, uint64_t name_or_index, uint64_t node)
{
    write_row(s, (const uint64_t[]){type, name_or_index, node * NODE_FIELDS}, 3);
}

static uint32_t
offset_name(snapshot *s, uint32_t offset)
{
    uint32_t name = intmap_get(&s->offset_names, offset);
    if (!name) {
        name = add_string(s, g_strdup_printf("field at +%u", offset));
        intmap_put(s->memory, &s->offset_names, offset, name);
    }
    return name;
}

/* An element has its index, unless it is a struct whose field has a name. */
static void
write_reference(snapshot *s, const mprof_shot_object *object, uint32_t offset, uint64_t target)
{
    uint32_t word = mprof_log_summary(s->log)->pointer_size == 4 ? 4 : 8;
    bool is_element = type_of(s, object)->is_array && offset / word >= ARRAY_HEADER_WORDS;
    const char *field =
        mprof_heap_field_name(s->heap, object->type, offset, is_element ? NULL : &s->note);
    if (is_element && (!field || strcmp(field, "[i]") == 0))
        write_edge(s, EDGE_ELEMENT, offset / word - ARRAY_HEADER_WORDS, target);
    else
        write_edge(s, EDGE_PROPERTY, field ? field_name(s, field) : offset_name(s, offset), target);
}

static void
write_edges(snapshot *s, const mprof_shot *shot)
{
    uint64_t first_object = s->groups.count, index = 0;
    for (size_t i = 0; i < s->group_edges.count; i++) {
        const group_edge *edge = &s->group_edges.items[i];
        index = i && edge->from == edge[-1].from ? index + 1 : 1;
        write_edge(s, edge->name ? EDGE_PROPERTY : EDGE_ELEMENT, edge->name ? edge->name : index,
                   edge->to + (edge->to_object ? first_object : 0));
    }
    for (uint32_t i = 0; i < shot->object_count; i++) {
        const mprof_shot_object *object = &shot->objects[i];
        for (uint32_t r = object->first_reference; r < object[1].first_reference; r++)
            write_reference(s, object, shot->references[r].offset,
                            first_object + shot->references[r].target);
    }
}

static void
open_list(json *j, const char *key)
{
    json_break(j);
    json_open(j, key, '[');
}

static void
write_snapshot(snapshot *s, const mprof_shot *shot)
{
    json *j = &s->json;
    *j = (json){&s->out, .compact = true};
    json_open(j, NULL, '{');
    json_open(j, "snapshot", '{');
    json_raw(j, "meta", meta);
    json_break(j);
    json_count(j, "node_count", s->groups.count + shot->object_count);
    json_count(j, "edge_count", s->group_edges.count + shot->reference_count);
    json_count(j, "trace_function_count", 0);
    json_close(j, '}');
    open_list(j, "nodes");
    write_nodes(s, shot);
    json_close(j, ']');
    open_list(j, "edges");
    write_edges(s, shot);
    json_close(j, ']');
    json_break(j);
    json_raw(j, "trace_function_infos", "[]");
    json_raw(j, "trace_tree", "[]");
    json_raw(j, "samples", "[]");
    json_raw(j, "locations", "[]");
    open_list(j, "strings");
    for (size_t i = 0; i < s->strings.count; i++) {
        json_text(j, NULL, s->strings.items[i]);
        json_break(j);
    }
    json_close(j, ']');
    json_close(j, '}');
    text_char(&s->out, '\n');
    text_flush(&s->out);
}

static const char *
lacks(const mprof_summary *summary)
{
    for (size_t i = 0; i < summary->heapshot_count; i++)
        if (summary->heapshots[i].objects)
            return NULL;
    return "heapshot";
}

static const char *
choice(const mprof_job *job)
{
    const char *typed = mprof_job_option(job, "heapshot");
    return typed ? typed : "last";
}

static mprof_status
configure(mprof_job *job)
{
    return heapshot_choice_check(job, choice(job));
}

static mprof_status
begin(mprof_job *job)
{
    snapshot *s = job->state;
    g_autofree bool *chosen = NULL;
    mprof_status status = heapshot_choice_resolve(job, choice(job), &chosen);
    for (uint32_t n = 1; status == MPROF_OK && n <= mprof_log_summary(job->log)->heapshot_count;
         n++) {
        if (chosen[n] && s->shot_number)
            return mprof_fail(
                job->error, MPROF_ERROR_OPTION,
                "a heapsnapshot file holds one heap shot: give one number, not \"%s\"",
                choice(job));
        if (chosen[n])
            s->shot_number = n;
    }
    if (status == MPROF_OK && !s->shot_number)
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA, "no heap shot lies in the time window");
    return status;
}

static mprof_status
take_pause(mprof_job *job, const mprof_pause *pause)
{
    snapshot *s = job->state;
    if (!pause->shot || pause->shot->number != s->shot_number)
        return MPROF_OK;
    s->log = job->log;
    s->heap = job->heap;
    s->memory = job_budget(job);
    output_init(&s->out, job);
    group_roots(s, pause->shot);
    if (vector_extend(s->memory, &s->types, (size_t)mprof_log_summary(s->log)->types + 1) &&
        !s->memory->exceeded)
        write_snapshot(s, pause->shot);
    if (s->note)
        mprof_job_warn(job, "%s", s->note);
    return s->memory->exceeded ? fail_without_memory(job) : MPROF_OK;
}

static mprof_status
finish(mprof_job *job)
{
    const snapshot *s = job->state;
    if (s->memory)
        return MPROF_OK;
    return mprof_fail(job->error, MPROF_ERROR_DAMAGED, "heap shot %u could not be read",
                      s->shot_number);
}

static void
release(mprof_job *job)
{
    snapshot *s = job->state;
    vector_clear(s->memory, &s->groups);
    vector_clear(s->memory, &s->group_edges);
    vector_clear(s->memory, &s->types);
    intmap_clear(s->memory, &s->field_names);
    intmap_clear(s->memory, &s->offset_names);
    vector_clear(s->memory, &s->strings);
    string_pool_clear(s->memory, &s->pool);
}

const mprof_emitter heapsnapshot_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "heapsnapshot",
    .summary = "One heap shot, for the Memory panel of Chrome's DevTools",
    .extensions = (const char *const[]){".heapsnapshot", NULL},
    .options =
        (const mprof_option[]){{"heapshot", "N", "Write that heap shot (default: the last)"}, {0}},
    .needs = MPROF_NEED_HEAP,
    .state_size = sizeof(snapshot),
    .lacks = lacks,
    .configure = configure,
    .begin = begin,
    .pause = take_pause,
    .finish = finish,
    .release = release,
};
