/* An lcov tracefile: the lines that an old Mono logged as covered, or else each method's calls. */
#include "formats/builtin.h"
#include "formats/common/output.h"
#include "lib/support/escape.h"
#include "lib/support/intmap.h"
#include "lib/support/options.h"
#include "lib/support/string_pool.h"
#include "lib/view/names.h"

#include <inttypes.h>
#include <mprof/source.h>

typedef struct {
    const char *file;
    const char *function; /* NULL for a line */
    uint64_t line, hits;
} entry;

typedef struct {
    VECTOR(entry) entries;
    string_pool texts;
    entry method;          /* whose statements come now; no file if it has none */
    intmap listed;         /* methods, by a hash of their assembly and their token */
    uint64_t defined;      /* the methods of the covered assemblies */
    uint64_t without_file; /* methods that have lines all the same */
    bool is_without_file;  /* the current one is counted there */
    text out;
} lcov;

static const mprof_field *
field(const mprof_event *event, const char *key)
{
    const mprof_field *f = event->fields;
    while (!g_str_equal(f->key, key))
        f++;
    return f;
}

/* Readers end a function's name at a comma. */
static const char *
keep_function(mprof_job *job, const char *name)
{
    lcov *l = job->state;
    return string_pool_take(job_budget(job), &l->texts, g_strdelimit(escape_line(name), ",", ';'));
}

static void
take_method(mprof_job *job, const mprof_event *event)
{
    lcov *l = job->state;
    budget *b = job_budget(job);
    const char *file = field(event, "file")->text;
    g_autofree char *name =
        g_strdup_printf("%s:%s (%s)", field(event, "class")->text, field(event, "name")->text,
                        field(event, "signature")->text);
    intmap_number(b, &l->listed,
                  intmap_pair(g_str_hash(field(event, "assembly")->text),
                              (uint32_t)field(event, "token")->number));
    l->method = (entry){0};
    l->is_without_file = false;
    if (*file)
        l->method = (entry){string_pool_add(b, &l->texts, file, strlen(file)),
                            .function = keep_function(job, name)};
}

/* A method's first statement tells whether it ran. */
static void
take_statement(mprof_job *job, const mprof_event *event)
{
    lcov *l = job->state;
    entry line = {l->method.file, NULL, field(event, "line")->number, field(event, "hits")->number};
    /* Mono takes the file from the first statement, and gives line 1 to those without source. */
    if (!line.file && line.line > 1 && !l->is_without_file) {
        l->is_without_file = true;
        l->without_file++;
    }
    if (!line.file || !line.line || line.line > INT32_MAX)
        return;
    if (l->method.function)
        (void)vector_push(job_budget(job), &l->entries,
                          (entry){line.file, l->method.function, line.line, line.hits});
    l->method.function = NULL;
    (void)vector_push(job_budget(job), &l->entries, line);
}

static mprof_status
take_events(mprof_job *job, const mprof_batch *batch)
{
    lcov *l = job->state;
    for (const mprof_event *e = batch->events; e < batch->events + batch->count; e++) {
        if (e->kind == MPROF_EVENT_COVERAGE_ASSEMBLY)
            l->defined += field(e, "methods")->number;
        else if (e->kind == MPROF_EVENT_COVERAGE_METHOD)
            take_method(job, e);
        else if (e->kind == MPROF_EVENT_COVERAGE_STATEMENT)
            take_statement(job, e);
    }
    return MPROF_OK;
}

/* Fills two arrays of one more than the highest id. */
static void
survey_calls(const mprof_job *job, uint64_t *calls_by_method, bool *assembly_is_own)
{
    const mprof_costs *calls = mprof_profile_costs(job->profile, MPROF_METRIC_CALLS);
    for (size_t i = 0; calls && i < job->profile->path_count; i++) {
        uint32_t path = job->profile->paths[i];
        calls_by_method[mprof_log_path(job->log, path)->method] += calls->self[path];
    }
    for (uint32_t type = 1; type <= mprof_log_summary(job->log)->types; type++)
        assembly_is_own[mprof_log_type(job->log, type)->assembly] |=
            !type_is_framework(job->log, type);
}

static void
add_definition(mprof_job *job, const mprof_definition *d, uint64_t calls)
{
    lcov *l = job->state;
    (void)vector_push(job_budget(job), &l->entries,
                      (entry){d->file, keep_function(job, d->name), d->line, calls});
    /* genhtml drops a file that has no lines. */
    (void)vector_push(job_budget(job), &l->entries, (entry){d->file, NULL, d->line, calls});
}

/* A method that was compiled has run, whether or not its calls are there to count. */
static void
add_definitions(mprof_job *job, const uint64_t *calls_by_method, const bool *assembly_is_own)
{
    const mprof_summary *summary = mprof_log_summary(job->log);
    budget *b = job_budget(job);
    intmap compiled = {0};
    VECTOR(uint64_t) calls = {0}; /* by number in that map */
    const mprof_definition *d;
    for (uint32_t method = 1; method <= summary->methods; method++) {
        d = mprof_log_method_definition(job->log, method);
        uint32_t number = d ? intmap_number(b, &compiled, intmap_pair(d->assembly, d->number)) : 0;
        if (number && vector_extend(b, &calls, (size_t)number + 1))
            calls.items[number] += calls_by_method[method];
    }
    size_t uncounted = 0;
    for (uint32_t assembly = 1; assembly <= summary->assemblies && !b->exceeded; assembly++) {
        for (uint32_t n = 1;
             assembly_is_own[assembly] && (d = mprof_log_definition(job->log, assembly, n)); n++) {
            uint32_t number = intmap_get(&compiled, intmap_pair(assembly, n));
            uint64_t count = number && number < calls.count ? calls.items[number] : 0;
            if (d->file && d->line && (count || !number))
                add_definition(job, d, count);
            else
                uncounted += d->file && d->line;
        }
    }
    if (uncounted)
        mprof_job_warn(job,
                       "lcov leaves out %zu compiled method%s whose calls the filters hide, or "
                       "calldepth left unlogged",
                       uncounted, uncounted == 1 ? "" : "s");
    intmap_clear(b, &compiled);
    vector_clear(b, &calls);
}

static void
add_function_coverage(mprof_job *job)
{
    const mprof_summary *summary = mprof_log_summary(job->log);
    budget *b = job_budget(job);
    uint64_t *calls = budget_alloc(b, (size_t)summary->methods + 1, sizeof *calls);
    bool *is_own = budget_alloc(b, (size_t)summary->assemblies + 1, sizeof *is_own);
    if (calls && is_own) {
        survey_calls(job, calls, is_own);
        add_definitions(job, calls, is_own);
    }
    budget_free(b, calls);
    budget_free(b, is_own);
}

/* A file's functions come before its lines. */
static int
compare_entries(const void *left, const void *right, G_GNUC_UNUSED void *user)
{
    const entry *l = left, *r = right;
    int order = l->file == r->file ? 0 : strcmp(l->file, r->file);
    if (!order)
        order = COMPARE(!l->function, !r->function);
    if (!order)
        order = COMPARE(l->line, r->line);
    return order ? order : g_strcmp0(l->function, r->function);
}

/* Many statements share a line, which ran as often as the busiest of them. */
static void
merge_entries(lcov *l)
{
    vector_sort(&l->entries, compare_entries, NULL);
    entry *all = l->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < l->entries.count; i++) {
        if (kept && compare_entries(&all[kept - 1], &all[i], NULL) == 0)
            all[kept - 1].hits = MAX(all[kept - 1].hits, all[i].hits);
        else
            all[kept++] = all[i];
    }
    l->entries.count = kept;
}

/* Returns the first entry of the next file. */
static const entry *
write_file(text *out, const entry *first, const entry *end)
{
    g_autofree char *file = escape_line(first->file);
    text_printf(out, "TN:\nSF:%s\n", file);
    const entry *e = first;
    size_t hit = 0;
    for (; e < end && e->function && g_str_equal(e->file, first->file); e++)
        text_printf(out, "FN:%" PRIu64 ",%s\n", e->line, e->function);
    const entry *lines = e;
    for (e = first; e < lines; hit += e++->hits != 0)
        text_printf(out, "FNDA:%" PRIu64 ",%s\n", e->hits, e->function);
    text_printf(out, "FNF:%td\nFNH:%zu\n", lines - first, hit);
    for (hit = 0; e < end && g_str_equal(e->file, first->file); hit += e++->hits != 0)
        text_printf(out, "DA:%" PRIu64 ",%" PRIu64 "\n", e->line, e->hits);
    text_printf(out, "LF:%td\nLH:%zu\nend_of_record\n", e - lines, hit);
    return e;
}

static bool
has_line_coverage(const mprof_summary *summary)
{
    return events_of_kind(summary, MPROF_EVENT_COVERAGE_STATEMENT) != 0;
}

static mprof_status
finish(mprof_job *job)
{
    lcov *l = job->state;
    const mprof_summary *summary = mprof_log_summary(job->log);
    bool has_lines = has_line_coverage(summary);
    /* Outside the callspec Mono inlines, which leaves no sign that a method ran. */
    if (!has_lines && was_recorded_with(summary->options, "callspec"))
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA,
                          "lcov cannot tell which methods never ran from a log that was recorded "
                          "with callspec: record without it");
    if (!has_lines)
        add_function_coverage(job);
    if (job_budget(job)->exceeded)
        return fail_without_memory(job);
    if (!l->entries.count)
        return mprof_fail(job->error, MPROF_ERROR_NO_DATA, "%s",
                          has_lines
                              ? "the log's coverage has no source lines: compile with -debug, "
                                "and run mono with --debug, as record does"
                              : "lcov needs the program's assemblies and their portable PDBs: "
                                "compile with csc -debug:portable, and name their folder "
                                "with --assemblies");
    if (has_lines && l->defined > l->listed.count)
        mprof_job_warn(job,
                       "Mono logs no lines of a method that never ran, so the share of covered "
                       "lines is too high: %" PRIu64 " of %" PRIu64 " methods are missing",
                       l->defined - l->listed.count, l->defined);
    if (l->without_file)
        mprof_job_warn(job,
                       "lcov leaves out %" PRIu64
                       " method%s that ran: Mono logs no file for one that starts with the "
                       "compiler's code, as an iterator does",
                       l->without_file, l->without_file == 1 ? "" : "s");
    merge_entries(l);
    output_init(&l->out, job);
    for (const entry *e = l->entries.items, *end = e + l->entries.count; e < end;)
        e = write_file(&l->out, e, end);
    text_flush(&l->out);
    return MPROF_OK;
}

static const char *
lacks(const mprof_summary *summary)
{
    return has_line_coverage(summary) || summary->calls ? NULL : "calls";
}

static void
release(mprof_job *job)
{
    lcov *l = job->state;
    vector_clear(job_budget(job), &l->entries);
    intmap_clear(job_budget(job), &l->listed);
    string_pool_clear(job_budget(job), &l->texts);
}

const mprof_emitter lcov_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "lcov",
    .summary = "Which lines or methods ran, for genhtml; needs debug symbols",
    .extensions = (const char *const[]){".lcov", ".info", NULL},
    .needs = MPROF_NEED_PROFILE | MPROF_NEED_NO_LEAVES | MPROF_NEED_NO_ENTERS,
    .state_size = sizeof(lcov),
    .lacks = lacks,
    .events = take_events,
    .finish = finish,
    .release = release,
};
