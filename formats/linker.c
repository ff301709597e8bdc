/* A link.xml descriptor, which tells a trimmer to keep the methods that ran. */
#include "formats/builtin.h"
#include "formats/common/output.h"
#include "formats/common/tree.h"
#include "lib/support/escape.h"
#include "lib/support/names.h"
#include "lib/support/presets.h"
#include "lib/support/string_pool.h"
#include "lib/support/units.h"
#include "lib/support/vector.h"

#include <glib.h>

enum { ASSEMBLY, TYPE, METHOD, LEVELS };

typedef struct {
    const char *names[LEVELS];
} entry;

typedef VECTOR(bool) method_set; /* by id */

typedef struct {
    method_set called, named;
    VECTOR(entry) entries;
    budget *memory;
    string_pool names;
    uint64_t left_out;
    text out;
} descriptor;

static const char *
without_arguments(descriptor *d, const char *name)
{
    return string_pool_add(d->memory, &d->names, name, name_length_without_arguments(name));
}

/* XML has no way to hold most control characters, U+FFFE or U+FFFF. */
static bool
fits_xml(const char *name)
{
    g_autofree char *line = escape_line(name);
    return *name && strcmp(line, name) == 0 && !strstr(name, "\xef\xbf\xbe") &&
           !strstr(name, "\xef\xbf\xbf");
}

/* One made by Reflection.Emit has its name for a path. The linker would fail to find it. */
static bool
is_dynamic(const mprof_assembly *assembly)
{
    return strcmp(assembly->path, assembly->name) == 0;
}

static bool
add_method(descriptor *d, const mprof_log *log, const mprof_method *method)
{
    if (method->flags & (MPROF_METHOD_WRAPPER | MPROF_METHOD_MARKER))
        return true;
    entry e = {{NULL, without_arguments(d, name_without_keyword(method->type_name)),
                without_arguments(d, method->member)}};
    /* The linker takes a type's name with a star for a pattern. */
    bool fits = fits_xml(e.names[TYPE]) && fits_xml(e.names[METHOD]) && !strchr(e.names[TYPE], '*');
    bool accounted_for = false;
    for (uint32_t i = 0; fits && i < method->candidate_count; i++) {
        const mprof_assembly *assembly = mprof_log_assembly(log, method->candidates[i]);
        if (!fits_xml(assembly->name))
            continue;
        e.names[ASSEMBLY] = assembly->name;
        if (!is_dynamic(assembly) && !vector_push(d->memory, &d->entries, e))
            return false;
        accounted_for = true;
    }
    d->left_out += !accounted_for;
    return true;
}

/* The first level at which two entries differ, or LEVELS. */
static int
first_difference(const entry *a, const entry *b)
{
    int level = 0;
    while (level < LEVELS && strcmp(a->names[level], b->names[level]) == 0)
        level++;
    return level;
}

static int
compare_entries(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const entry *a = left, *b = right;
    int level = first_difference(a, b);
    return level < LEVELS ? strcmp(a->names[level], b->names[level]) : 0;
}

static void
write_entries(descriptor *d)
{
    static const char *const starts[] = {"  <assembly fullname=\"", "    <type fullname=\"",
                                         "      <method name=\""};
    static const char *const ends[] = {"  </assembly>\n", "    </type>\n"};
    for (size_t i = 0; i < d->entries.count; i++) {
        const entry *e = &d->entries.items[i];
        for (int level = i ? first_difference(e, e - 1) : ASSEMBLY; level < LEVELS; level++) {
            g_autofree char *name = g_markup_escape_text(e->names[level], -1);
            text_string(&d->out, starts[level]);
            text_string(&d->out, name);
            text_string(&d->out, level == METHOD ? "\" />\n" : "\">\n");
        }
        int shared = i + 1 < d->entries.count ? first_difference(e, e + 1) : ASSEMBLY;
        for (int level = TYPE; level >= shared; level--)
            text_string(&d->out, ends[level]);
    }
}

static bool
mark(descriptor *d, method_set *set, uint32_t method)
{
    if (!vector_extend(d->memory, set, (size_t)method + 1))
        return false;
    set->items[method] = true;
    return true;
}

static bool
collect(mprof_job *job, descriptor *d, bool from_calls)
{
    for (tree_walk walk = {.profile = job->profile}; from_calls && tree_next(&walk);)
        if (walk.path->depth && !mark(d, &d->called, walk.path->method))
            return false;
    const method_set *wanted = from_calls ? &d->called : &d->named;
    for (uint32_t id = 1; id < wanted->count; id++)
        if (wanted->items[id] && !add_method(d, job->log, mprof_log_method(job->log, id)))
            return false;
    vector_sort(&d->entries, compare_entries, NULL);
    return true;
}

/* Unlike the log's table of methods, these events have passed the filters. */
static mprof_status
begin(mprof_job *job)
{
    descriptor *d = job->state;
    d->memory = job_budget(job);
    return MPROF_OK;
}

static mprof_status
take_events(mprof_job *job, const mprof_batch *batch)
{
    descriptor *d = job->state;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->events[i].kind == MPROF_EVENT_JIT &&
            !mark(d, &d->named, batch->events[i].jit.method))
            return fail_without_memory(job);
    return MPROF_OK;
}

static const char *
lacks(const mprof_summary *summary)
{
    return summary->methods_in_assemblies ? NULL : "calls";
}

static mprof_status
finish(mprof_job *job)
{
    descriptor *d = job->state;
    bool from_calls = mprof_log_summary(job->log)->calls;
    if (!collect(job, d, from_calls))
        return fail_without_memory(job);
    /* Calls of wrappers alone are as good as none, and lacks() cannot tell them from others. */
    if (d->called.count && !d->entries.count) {
        from_calls = false;
        d->left_out = 0;
        if (!collect(job, d, from_calls))
            return fail_without_memory(job);
    }
    if (!d->entries.count && d->left_out)
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "no method can be listed, as the log does not tell their assemblies");
    if (!d->entries.count)
        return mprof_fail(
            job->error, MPROF_ERROR_NO_DATA,
            "no method of an assembly is left to list: widen the filters, or record with %s",
            how_to_record("calls").text);
    if (!from_calls)
        mprof_job_warn(job, "the log has no calls to list, so the linker descriptor lists the "
                            "methods that the log names");
    if (d->left_out)
        mprof_job_warn(job,
                       "methods left out of the linker descriptor, as their assembly is unknown "
                       "or it cannot hold their name: %s",
                       format_count(d->left_out).text);
    output_init(&d->out, job);
    text_printf(&d->out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<!-- %s -->\n<linker>\n",
                from_calls ? "The methods that ran, from the log's calls."
                           : "The methods that the log names. It has no calls.");
    write_entries(d);
    text_string(&d->out, "</linker>\n");
    text_flush(&d->out);
    return MPROF_OK;
}

static void
release(mprof_job *job)
{
    descriptor *d = job->state;
    vector_clear(d->memory, &d->called);
    vector_clear(d->memory, &d->named);
    vector_clear(d->memory, &d->entries);
    string_pool_clear(d->memory, &d->names);
}

const mprof_emitter linker_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "linker",
    .summary = "The methods that ran, as a link.xml for Mono's linker and ILLink",
    .extensions = (const char *const[]){".xml", NULL},
    .needs = MPROF_NEED_PROFILE | MPROF_NEED_NO_ENTERS | MPROF_NEED_NO_LEAVES,
    .state_size = sizeof(descriptor),
    .lacks = lacks,
    .begin = begin,
    .events = take_events,
    .finish = finish,
    .release = release,
};
