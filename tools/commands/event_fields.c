#include "tools/commands/event_fields.h"

#include <glib.h>
#include <mprof/event.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FIELDS(...) ((const field[]){__VA_ARGS__, {NULL, 0, 0, NULL}})
#define IN(record, key, type, member)                                                              \
    {                                                                                              \
        key, FIELD_##type, offsetof(record, member), NULL                                          \
    }
#define AT(key, type, member) IN(mprof_event, key, type, member)
#define NAMED(key, member, names)                                                                  \
    {                                                                                              \
        key, FIELD_U32, offsetof(mprof_event, member), names                                       \
    }
#define RECORDS(key, record, fields) LIST_RECORDS, key, fields, sizeof(record)

#define ID AT("id", ADDRESS, metadata.id)
#define NAME AT("name", TEXT, metadata.name)
#define IMAGE AT("image", ADDRESS, metadata.owner)
#define DOMAIN_ID AT("domain", ADDRESS, metadata.owner)
#define CODE AT("address", ADDRESS, code.address), AT("size", U64, code.size)
#define CODE_NAME AT("name", TEXT, code.name)
#define HANDLE NAMED("handle_kind", handle.kind, handle_kinds), AT("handle", U32, handle.handle)

static const char *const gc_phases[] = {"start",
                                        "mark_start",
                                        "mark_end",
                                        "reclaim_start",
                                        "reclaim_end",
                                        "end",
                                        "pre_stop_world",
                                        "post_stop_world",
                                        "pre_start_world",
                                        "post_start_world",
                                        "pre_stop_world_locked",
                                        "post_start_world_unlocked",
                                        NULL};
static const char *const root_kinds[] = {
    "external",    "stack",    "finalizer_queue", "static",    "thread_static",    "context_static",
    "gc_handle",   "jit",      "threading",       "domain",    "reflection",       "marshalling",
    "thread_pool", "debugger", "handle_stack",    "ephemeron", "toggle_reference", NULL};
static const char *const handle_kinds[] = {"weak", "weak_resurrection", "normal", "pinned", NULL};

static const field call[] = {AT("method", METHOD, call.method), {0}};
static const field finalized[] = {AT("object", ADDRESS, finalize.address), {0}};
static const field unnamed[] = {ID, {0}};
static const field named[] = {ID, NAME, {0}};
static const field in_image[] = {ID, IMAGE, NAME, {0}};
static const field in_domain[] = {ID, DOMAIN_ID, {0}};

static const field move[] = {
    IN(mprof_logged_move, "from", ADDRESS, from), IN(mprof_logged_move, "to", ADDRESS, to), {0}};
static const field reference[] = {IN(mprof_logged_reference, "offset", U64, offset),
                                  IN(mprof_logged_reference, "target", ADDRESS, target),
                                  {0}};
static const field root[] = {
    IN(mprof_logged_root, "object", ADDRESS, object),
    IN(mprof_logged_root, "slot", ADDRESS, slot),
    {"root_kind", FIELD_ROOT_KIND, offsetof(mprof_logged_root, kind), root_kinds},
    IN(mprof_logged_root, "flags", U32, flags),
    {0}};

#define COUNTER(member, type) IN(mprof_counter, #member, type, member)
static const field counter_description[] = {
    COUNTER(index, U32), COUNTER(name, TEXT), COUNTER(category, TEXT), COUNTER(section, U32),
    COUNTER(type, U32),  COUNTER(unit, U32),  COUNTER(variance, U32),  {0}};
static const field counter_value[] = {COUNTER(index, U32),
                                      COUNTER(name, TEXT),
                                      COUNTER(type, U32),
                                      COUNTER(value, DOUBLE),
                                      COUNTER(logged, I64),
                                      COUNTER(text, TEXT),
                                      {0}};

static const event_layout layouts[] = {
    [MPROF_EVENT_ENTER] = {.fields = call},
    [MPROF_EVENT_LEAVE] = {.fields = call},
    [MPROF_EVENT_EXCEPTION_LEAVE] = {.fields = call},
    [MPROF_EVENT_JIT] = {.fields = FIELDS(AT("method", TEXT, jit.name),
                                          AT("method_address", ADDRESS, jit.address),
                                          AT("code_address", ADDRESS, jit.code_address),
                                          AT("code_size", U32, jit.code_size))},
    [MPROF_EVENT_ALLOCATION] = {FIELDS(AT("type", TYPE, allocation.type),
                                       AT("size", U32, allocation.size),
                                       AT("object", ADDRESS, allocation.address),
                                       AT("type_address", ADDRESS, allocation.type_address)),
                                .list = LIST_FRAMES},
    [MPROF_EVENT_GC] = {.fields = FIELDS(NAMED("phase", gc.phase, gc_phases),
                                         AT("generation", U32, gc.generation))},
    [MPROF_EVENT_GC_RESIZE] = {.fields = FIELDS(AT("bytes", U64, gc_resize.bytes))},
    [MPROF_EVENT_GC_MOVES] = {NULL, RECORDS("moves", mprof_logged_move, move)},
    [MPROF_EVENT_HANDLE_CREATED] = {FIELDS(HANDLE, AT("object", ADDRESS, handle.address)),
                                    .list = LIST_FRAMES},
    [MPROF_EVENT_HANDLE_DESTROYED] = {FIELDS(HANDLE), .list = LIST_FRAMES},
    [MPROF_EVENT_FINALIZE_OBJECT_START] = {.fields = finalized},
    [MPROF_EVENT_FINALIZE_OBJECT_END] = {.fields = finalized},
    [MPROF_EVENT_CLASS_LOAD] = {.fields = in_image},
    [MPROF_EVENT_CLASS_UNLOAD] = {.fields = in_image},
    [MPROF_EVENT_IMAGE_LOAD] = {named, .list = LIST_NAMED_FIELDS},
    [MPROF_EVENT_IMAGE_UNLOAD] = {.fields = named},
    [MPROF_EVENT_ASSEMBLY_LOAD] = {.fields = in_image},
    [MPROF_EVENT_ASSEMBLY_UNLOAD] = {.fields = in_image},
    [MPROF_EVENT_DOMAIN_LOAD] = {.fields = unnamed},
    [MPROF_EVENT_DOMAIN_UNLOAD] = {.fields = unnamed},
    [MPROF_EVENT_DOMAIN_NAME] = {.fields = named},
    [MPROF_EVENT_THREAD_START] = {.fields = unnamed},
    [MPROF_EVENT_THREAD_END] = {.fields = unnamed},
    [MPROF_EVENT_THREAD_NAME] = {.fields = named},
    [MPROF_EVENT_CONTEXT_LOAD] = {.fields = in_domain},
    [MPROF_EVENT_CONTEXT_UNLOAD] = {.fields = in_domain},
    [MPROF_EVENT_VTABLE_LOAD] = {.fields = FIELDS(ID, DOMAIN_ID,
                                                  AT("class", ADDRESS, metadata.class_address))},
    [MPROF_EVENT_THROW] = {FIELDS(AT("object", ADDRESS, exception.address)), .list = LIST_FRAMES},
    [MPROF_EVENT_CLAUSE] = {.fields =
                                FIELDS(NAMED("clause", exception.clause_kind,
                                             NAMES("catch", "filter", "finally", "", "fault")),
                                       AT("index", U32, exception.clause_index),
                                       AT("method", METHOD, exception.method),
                                       AT("method_address", ADDRESS, exception.method_address),
                                       AT("object", ADDRESS, exception.address))},
    [MPROF_EVENT_MONITOR] = {FIELDS(NAMED("action", monitor.action,
                                          NAMES("", "contention", "acquired", "failed")),
                                    AT("object", ADDRESS, monitor.address)),
                             .list = LIST_FRAMES},
    [MPROF_EVENT_HEAP_OBJECT] = {FIELDS(AT("type", TYPE, heap_object.type),
                                        AT("size", U32, heap_object.size),
                                        AT("object", ADDRESS, heap_object.address),
                                        AT("type_address", ADDRESS, heap_object.type_address),
                                        AT("generation", GENERATION, heap_object.generation)),
                                 RECORDS("references", mprof_logged_reference, reference)},
    [MPROF_EVENT_HEAP_ROOTS] = {NULL, RECORDS("roots", mprof_logged_root, root)},
    [MPROF_EVENT_ROOT_REGISTER] = {.fields = FIELDS(AT("start", ADDRESS, root_range.start),
                                                    AT("size", U32, root_range.size),
                                                    NAMED("root_kind", root_range.kind, root_kinds),
                                                    AT("key", ADDRESS, root_range.key),
                                                    AT("name", TEXT, root_range.name))},
    [MPROF_EVENT_ROOT_UNREGISTER] = {.fields = FIELDS(AT("start", ADDRESS, root_range.start))},
    [MPROF_EVENT_SAMPLE] = {FIELDS(AT("thread_id", ADDRESS, sample.thread_id),
                                   AT("instruction", ADDRESS, sample.instruction)),
                            .list = LIST_FRAMES},
    [MPROF_EVENT_SYMBOL] = {.fields = FIELDS(CODE, CODE_NAME)},
    [MPROF_EVENT_BINARY] = {.fields = FIELDS(CODE, AT("file_offset", U64, code.detail), CODE_NAME)},
    [MPROF_EVENT_CODE_BUFFER] = {.fields =
                                     FIELDS(CODE, AT("buffer_type", U64, code.detail), CODE_NAME)},
    [MPROF_EVENT_COUNTER_DESCRIPTIONS] = {NULL,
                                          RECORDS("counters", mprof_counter, counter_description)},
    [MPROF_EVENT_COUNTER_VALUES] = {NULL, RECORDS("counters", mprof_counter, counter_value)},
    [MPROF_EVENT_COVERAGE_ASSEMBLY] = {.list = LIST_NAMED_FIELDS},
    [MPROF_EVENT_COVERAGE_METHOD] = {.list = LIST_NAMED_FIELDS},
    [MPROF_EVENT_COVERAGE_STATEMENT] = {.list = LIST_NAMED_FIELDS},
    [MPROF_EVENT_COVERAGE_CLASS] = {.list = LIST_NAMED_FIELDS},
    [MPROF_EVENT_SYNC_POINT] = {.fields =
                                    FIELDS(NAMED("sync", sync.kind,
                                                 NAMES("periodic", "world_stop", "world_start")))},
    [MPROF_EVENT_AOT_ID] = {.fields = FIELDS(NAME)},
};

const event_layout *
event_layout_of(unsigned kind)
{
    static const event_layout bare;
    return kind < G_N_ELEMENTS(layouts) ? &layouts[kind] : &bare;
}
