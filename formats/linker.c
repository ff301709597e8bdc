/* A link.xml descriptor, which tells a trimmer to keep the methods that ran. */
#include "formats/builtin.h"
#include "formats/common/output.h"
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

typedef struct {
    VECTOR(bool) compiled; /* by method id */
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
    /* Where the log does not tell the assembly, any may be the one. */
    uint32_t count =
        method->candidate_count ? method->candidate_count : mprof_log_summary(log)->assemblies;
    for (uint32_t i = 0; fits && i < count; i++) {
        const mprof_assembly *assembly =
            mprof_log_assembly(log, method->candidate_count ? method->candidates[i] : i + 1);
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

static mprof_status
begin(mprof_job *job)
{
    descriptor *d = job->state;
    d->memory = job_budget(job);
    return MPROF_OK;
}

/* Calls would miss what ran below calldepth, outside callspec or as precompiled code. Unlike the
 * log's table of methods, these events have passed the filters. */
static mprof_status
take_events(mprof_job *job, const mprof_batch *batch)
{
    descriptor *d = job->state;
    for (const mprof_event *e = batch->events; e < batch->events + batch->count; e++) {
        if (e->kind != MPROF_EVENT_JIT)
            continue;
        if (!vector_extend(d->memory, &d->compiled, (size_t)e->jit.method + 1))
            return fail_without_memory(job);
        d->compiled.items[e->jit.method] = true;
    }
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
    bool filters_leave_nothing = mprof_log_summary(job->log)->calls &&
                                 !mprof_profile_costs(job->profile, MPROF_METRIC_CALLS);
    for (uint32_t id = 1; !filters_leave_nothing && id < d->compiled.count; id++)
        if (d->compiled.items[id] && !add_method(d, job->log, mprof_log_method(job->log, id)))
            return fail_without_memory(job);
    vector_sort(&d->entries, compare_entries, NULL);
    if (!d->entries.count)
        return mprof_fail(
            job->error, MPROF_ERROR_NO_DATA,
            "no method of an assembly is left to list: widen the filters, or record with %s",
            how_to_record("calls").text);
    if (d->left_out)
        mprof_job_warn(
            job, "methods left out of the linker descriptor, as it cannot hold their name: %s",
            format_count(d->left_out).text);
    output_init(&d->out, job);
    text_string(&d->out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<!-- The methods that the "
                         "log names. -->\n<linker>\n");
    write_entries(d);
    text_string(&d->out, "</linker>\n");
    text_flush(&d->out);
    return MPROF_OK;
}

static void
release(mprof_job *job)
{
    descriptor *d = job->state;
    vector_clear(d->memory, &d->compiled);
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
