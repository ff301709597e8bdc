/* pprof's profile.proto. A message's fields may come in any order, so each string and function is
 * written when it is first needed. */
#include "formats/builtin.h"
#include "formats/common/frames.h"
#include "formats/common/heapshot_choice.h"
#include "formats/common/output.h"
#include "formats/common/protobuf.h"
#include "formats/common/tree.h"
#include "lib/support/vector.h"

#include <glib.h>

/* Field numbers, by message. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_TIME = 9,
    PROFILE_DURATION,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14
};
enum { VALUE_TYPE_NAME = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_START_LINE };

enum { THE_MAPPING = 1 };

/* Where a sample type's values come from: a path's own cost, or a part of a typed cost. */
typedef enum { FROM_PATH, FROM_AMOUNT, FROM_COUNT } value_source;

typedef struct {
    const char *name;
    mprof_metric metric;
    value_source source;
    mprof_metric typed_metric;
} sample_type;

/* The heap's names are Go's, for which pprof has options such as -inuse_space. */
static const sample_type sample_types[] = {
    {"time", MPROF_METRIC_TIME, FROM_PATH, 0},
    {"calls", MPROF_METRIC_CALLS, FROM_PATH, 0},
    {"wait_time", MPROF_METRIC_WAIT_TIME, FROM_PATH, 0},
    {"running_time", MPROF_METRIC_RUNNING_TIME, FROM_PATH, 0},
    {"gc_time", MPROF_METRIC_GC_TIME, FROM_PATH, 0},
    {"compile_time", MPROF_METRIC_COMPILE_TIME, FROM_PATH, 0},
    {"running_samples", MPROF_METRIC_RUNNING_SAMPLES, FROM_PATH, 0},
    {"samples", MPROF_METRIC_SAMPLES, FROM_PATH, 0},
    {"alloc_objects", MPROF_METRIC_ALLOC_OBJECTS, FROM_COUNT, MPROF_METRIC_ALLOC_BYTES},
    {"alloc_space", MPROF_METRIC_ALLOC_BYTES, FROM_AMOUNT, MPROF_METRIC_ALLOC_BYTES},
    {"inuse_objects", MPROF_METRIC_LIVE_OBJECTS, FROM_COUNT, MPROF_METRIC_LIVE_BYTES},
    {"inuse_space", MPROF_METRIC_LIVE_BYTES, FROM_AMOUNT, MPROF_METRIC_LIVE_BYTES},
    {"lock_wait", MPROF_METRIC_LOCK_TIME, FROM_AMOUNT, MPROF_METRIC_LOCK_TIME},
    {"exceptions", MPROF_METRIC_EXCEPTIONS, FROM_AMOUNT, MPROF_METRIC_EXCEPTIONS},
};

typedef struct {
    const sample_type *type;
    value_source source;
    const mprof_costs *costs;
    size_t next_typed, end_typed; /* for FROM_AMOUNT: the typed costs still to be written */
} column;

typedef struct {
    mprof_job *job;
    size_t column_count;
    column columns[G_N_ELEMENTS(sample_types)];
    frame_table frames;
    uint64_t string_count, thread_key, type_key;
    uint64_t thread_string; /* of the thread being visited; 0 until it is needed */
    VECTOR(uint64_t) type_strings;
    /* A sample lists its locations innermost first, so the current stack grows downward from the
     * buffer's end. Its length at each depth is kept. */
    VECTOR(uint8_t) stack;
    VECTOR(size_t) stack_lengths;
    text out;
} pprof;

static void
write_message(pprof *p, message *m)
{
    text_bytes(&p->out, m->bytes, m->length);
    m->length = 0;
}

/* Returns the string's index. */
static uint64_t
write_string(pprof *p, const char *string)
{
    message m = {0};
    put_head(&m, PROFILE_STRING, strlen(string));
    write_message(p, &m);
    text_string(&p->out, string);
    return p->string_count++;
}

/* pprof prints names to a terminal as they are. */
static char *
escape_name(const char *name)
{
    return escape_characters(name, "", "");
}

static uint64_t
write_name(pprof *p, const char *name)
{
    g_autofree char *escaped = escape_name(name);
    return write_string(p, escaped);
}

/* A function has no system name, so that pprof does not simplify its name as if it were C++. */
static void
write_function(pprof *p, const frame *f)
{
    message m = {0};
    uint64_t id = f->number + 1;
    size_t function = begin_field(&m, PROFILE_FUNCTION);
    put_number(&m, FUNCTION_ID, id);
    put_number(&m, FUNCTION_NAME, write_string(p, f->name));
    const mprof_definition *source = frame_source(&p->frames, f);
    if (source) {
        put_number(&m, FUNCTION_FILE, write_name(p, source->file));
        put_number(&m, FUNCTION_START_LINE, source->line);
    } else if (f->module) {
        put_number(&m, FUNCTION_FILE, write_string(p, f->module));
    }
    end_field(&m, function);

    size_t location = begin_field(&m, PROFILE_LOCATION);
    put_number(&m, LOCATION_ID, id);
    put_number(&m, LOCATION_MAPPING, THE_MAPPING);
    size_t line = begin_field(&m, LOCATION_LINE);
    put_number(&m, LINE_FUNCTION, id);
    if (source)
        put_number(&m, LINE_NUMBER, source->line);
    end_field(&m, line);
    end_field(&m, location);
    write_message(p, &m);
}

/* Its type labels make a heap shot worth seeing here even without stacks. */
static mprof_metric
default_metric(const mprof_summary *summary)
{
    bool has_better = summary->calls || summary->samples || summary->allocations;
    return !has_better && metric_is_logged(summary, MPROF_METRIC_LIVE_BYTES)
               ? MPROF_METRIC_LIVE_BYTES
               : best_metric(summary);
}

static void
write_header(pprof *p)
{
    const mprof_summary *summary = mprof_log_summary(p->job->log);
    message m = {0};
    write_string(p, "");
    p->thread_key = write_string(p, "thread");
    p->type_key = write_string(p, "type");
    for (size_t i = 0; i < p->column_count; i++) {
        const sample_type *type = p->columns[i].type;
        uint64_t name = write_string(p, type->name);
        uint64_t unit = write_string(p, metric_unit(type->metric));
        put_pair(&m, PROFILE_SAMPLE_TYPE, VALUE_TYPE_NAME, name, VALUE_TYPE_UNIT, unit);
        if (type->metric == default_metric(summary))
            put_number(&m, PROFILE_DEFAULT_SAMPLE_TYPE, name);
        write_message(p, &m);
    }
    /* Without this, pprof would look for a binary to take names from. */
    put_pair(&m, PROFILE_MAPPING, MAPPING_ID, THE_MAPPING, MAPPING_HAS_FUNCTIONS, true);
    put_number(&m, PROFILE_TIME, summary->start_unix_ms * 1000000);
    put_number(&m, PROFILE_DURATION, (uint64_t)summary->last_time - (uint64_t)summary->first_time);
    write_message(p, &m);
}

/* Makes the path the current stack. A thread's empty one has a frame all the same, since pprof
 * shows no cost without a location. */
static bool
enter_path(void *state, const mprof_path *path)
{
    pprof *p = state;
    if (!path->depth)
        p->thread_string = 0;
    uint32_t known = p->frames.count;
    const frame *f = frame_of_method(&p->frames, path->method);
    if (f->number == known)
        write_function(p, f);
    message location;
    location.length = 0;
    put_varint(&location, f->number + 1);

    size_t below = path->depth > 1 ? p->stack_lengths.items[path->depth - 1] : 0;
    size_t length = below + location.length, old_size = p->stack.count;
    if (length > old_size) {
        if (!vector_extend(job_budget(p->job), &p->stack, length * 2))
            return false;
        memmove(p->stack.items + p->stack.count - below, p->stack.items + old_size - below, below);
    }
    memcpy(p->stack.items + p->stack.count - length, location.bytes, location.length);
    p->stack_lengths.count = path->depth;
    return vector_push(job_budget(p->job), &p->stack_lengths, length);
}

static uint64_t
value_of(const column *c, uint32_t path, const mprof_typed_cost *typed)
{
    if (c->source == FROM_PATH)
        return typed ? 0 : c->costs->self[path];
    if (!typed || typed->metric != c->type->typed_metric)
        return 0;
    return c->source == FROM_COUNT ? typed->count : typed->amount;
}

static void
put_labels(pprof *p, message *m, uint32_t thread, uint32_t type)
{
    if (!p->thread_string) {
        g_autofree char *title = thread_title(p->job->log, thread);
        p->thread_string = write_name(p, title);
    }
    put_pair(m, SAMPLE_LABEL, LABEL_KEY, p->thread_key, LABEL_TEXT, p->thread_string);
    if (!type)
        return;
    uint64_t *string = &p->type_strings.items[type];
    if (!*string)
        *string = write_name(p, mprof_log_type(p->job->log, type)->name);
    put_pair(m, SAMPLE_LABEL, LABEL_KEY, p->type_key, LABEL_TEXT, *string);
}

/* With a typed cost's values or, for NULL, with those that have no type. */
static void
write_sample(pprof *p, const tree_walk *at, const mprof_typed_cost *typed)
{
    message head, stack_head, rest;
    head.length = stack_head.length = rest.length = 0;
    uint64_t any_value = 0;
    size_t values = begin_field(&rest, SAMPLE_VALUES);
    for (size_t i = 0; i < p->column_count; i++) {
        uint64_t value = value_of(&p->columns[i], at->id, typed);
        put_varint(&rest, MIN(value, INT64_MAX));
        any_value |= value;
    }
    if (!any_value)
        return;
    end_field(&rest, values);
    put_labels(p, &rest, at->path->thread, typed ? typed->type : 0);

    size_t stack_length = p->stack_lengths.items[p->stack_lengths.count - 1];
    put_head(&stack_head, SAMPLE_LOCATIONS, stack_length);
    put_head(&head, PROFILE_SAMPLE, stack_head.length + stack_length + rest.length);
    put_head(&head, SAMPLE_LOCATIONS, stack_length);
    write_message(p, &head);
    text_bytes(&p->out, p->stack.items + p->stack.count - stack_length, stack_length);
    write_message(p, &rest);
}

static void
write_samples(void *state, const tree_walk *at)
{
    pprof *p = state;
    const mprof_typed_cost *typed = at->profile->typed;
    write_sample(p, at, NULL);
    for (column *c = p->columns; c < p->columns + p->column_count; c++)
        for (; c->next_typed < c->end_typed && typed[c->next_typed].path == at->id; c->next_typed++)
            write_sample(p, at, &typed[c->next_typed]);
}

/* Without heap shots, the types of locks and exceptions are known only if another output has made
 * the heap model run. That must not change this one. */
static value_source
source_of(const sample_type *type, const mprof_summary *summary)
{
    bool needs_heap =
        type->metric == MPROF_METRIC_LOCK_TIME || type->metric == MPROF_METRIC_EXCEPTIONS;
    return needs_heap && !summary->heapshot_count ? FROM_PATH : type->source;
}

static void
choose_columns(pprof *p, const mprof_profile *profile)
{
    size_t typed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sample_types); i++) {
        const sample_type *type = &sample_types[i];
        column c = {.type = type,
                    .source = source_of(type, mprof_log_summary(profile->log)),
                    .costs = mprof_profile_costs(profile, type->metric)};
        if (c.source == FROM_AMOUNT) {
            c.next_typed = typed;
            while (typed < profile->typed_count && profile->typed[typed].metric == type->metric)
                typed++;
            c.end_typed = typed;
        }
        if (c.costs)
            p->columns[p->column_count++] = c;
    }
}

static const char *
lacks(const mprof_summary *summary)
{
    return metric_is_logged(summary, MPROF_METRIC_LIVE_BYTES) ? NULL : weight_lacks(summary);
}

static mprof_status
finish(mprof_job *job)
{
    pprof *p = job->state;
    const mprof_summary *summary = mprof_log_summary(job->log);
    p->job = job;
    choose_columns(p, job->profile);
    if (!p->column_count)
        return fail_without_metric(job, default_metric(summary));
    if (!frame_table_init(&p->frames, job->log, escape_name) ||
        !vector_extend(job_budget(p->job), &p->type_strings, (size_t)summary->types + 1))
        return fail_without_memory(job);
    output_init(&p->out, job);
    heapshot_warn_if_at_shutdown(job);
    write_header(p);
    mprof_status status = write_stacks(job, NULL, (stack_writer){enter_path, write_samples});
    if (status == MPROF_OK)
        text_flush(&p->out);
    return status;
}

static void
release(mprof_job *job)
{
    pprof *p = job->state;
    frame_table_clear(&p->frames);
    vector_clear(job_budget(job), &p->type_strings);
    vector_clear(job_budget(job), &p->stack);
    vector_clear(job_budget(job), &p->stack_lengths);
}

const mprof_emitter pprof_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "pprof",
    .summary = "Every metric by stack, thread and type, for pprof",
    .extensions = (const char *const[]){".pb.gz", ".pb", ".pprof", NULL},
    .needs = MPROF_NEED_PROFILE | MPROF_NEED_TYPED_COSTS | MPROF_NEED_LIVE,
    .state_size = sizeof(pprof),
    .lacks = lacks,
    .finish = finish,
    .release = release,
};
