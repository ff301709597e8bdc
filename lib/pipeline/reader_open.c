/* Makes and frees readers. */
#include "lib/input/limits.h"
#include "lib/pipeline/reader.h"
#include "lib/support/options.h"
#include "lib/support/os.h"
#include "lib/support/units.h"

enum { MOST_DEFAULT_JOBS = 4 };

static bool
reject(mprof_reader *r, const char *key, const char *expected, const char *value)
{
    return fail(&r->log.failure, MPROF_ERROR_OPTION, "--%s takes %s, not \"%s\"", key, expected,
                value);
}

static bool
read_switch(mprof_reader *r, const char *const *options, const char *key, bool *on)
{
    return options_switch(options, key, on) ||
           reject(r, key, "yes or no", options_get(options, key));
}

static bool
read_amounts(mprof_reader *r, const char *const *options)
{
    uint64_t jobs = MIN(g_get_num_processors(), MOST_DEFAULT_JOBS), memory = DEFAULT_MAX_MEMORY;
    const char *value = options_get(options, "jobs");
    if (value && (!parse_count(value, &jobs) || !jobs))
        return reject(r, "jobs", "a number from 1", value);
    value = options_get(options, "max-memory");
    if (value && (!parse_bytes(value, &memory) || !memory))
        return reject(r, "max-memory", "a size such as 512M or 8G", value);
    r->sequence.jobs = (unsigned)MIN(jobs, LIMIT_JOBS);
    r->log.budget.limit = (size_t)MIN(memory, SIZE_MAX / 2);
    return true;
}

/* Files are read late, when the program may have changed its folder. */
static void
add_assembly_folder(mprof_reader *r, const char *folder)
{
    g_autofree char *here = g_path_is_absolute(folder) ? g_strdup("") : g_get_current_dir();
    if (r->log.files.folders)
        g_ptr_array_add(r->log.files.folders, g_build_filename(here, folder, NULL));
}

static bool
read_assembly_options(mprof_reader *r, const char *const *options)
{
    bool none = false;
    if (!read_switch(r, options, "no-assemblies", &none))
        return false;
    r->log.files.folders = none ? NULL : g_ptr_array_new_with_free_func(g_free);
    for (; options && *options; options++) {
        const char *folder = option_value(*options, "assemblies");
        if (folder && os_stat(folder).kind != OS_FOLDER)
            return reject(r, "assemblies", "a folder", folder);
        if (folder)
            add_assembly_folder(r, folder);
    }
    return true;
}

static bool
read_options(mprof_reader *r, const char *const *options)
{
    static const char *const keys[] = {"order",         "stacks", "all-frames", "strict",
                                       "force",         "jobs",   "max-memory", "assemblies",
                                       "no-assemblies", NULL};
    const char *unknown = options_unknown(options, keys), *order = options_get(options, "order");
    if (unknown)
        return fail(&r->log.failure, MPROF_ERROR_OPTION, "a reader has no option \"%s\"", unknown);
    r->time_order = g_strcmp0(order, "time") == 0;
    if (order && !r->time_order && strcmp(order, "file") != 0)
        return reject(r, "order", "file or time", order);
    return read_switch(r, options, "stacks", &r->with_stacks) &&
           read_switch(r, options, "all-frames", &r->all_frames) &&
           read_switch(r, options, "strict", &r->strict) &&
           read_switch(r, options, "force", &r->force) && read_amounts(r, options) &&
           read_assembly_options(r, options);
}

/* NULL if the options are wrong. */
static mprof_reader *
new_reader(const char *const *options, mprof_error *error)
{
    mprof_reader *r = g_new0(mprof_reader, 1);
    r->sequence.budget = &r->log.budget;
    r->sequence.range_bytes = USUAL_RANGE_BYTES;
    g_mutex_init(&r->log.files.lock);
    if (read_options(r, options))
        return r;
    failure_report(&r->log.failure, error);
    log_clear(&r->log);
    g_free(r);
    return NULL;
}

/* The source is open, or has failed to. */
static mprof_reader *
read_header(mprof_reader *r, mprof_error *error)
{
    sequence *s = &r->sequence;
    s->source.cancelled = &r->cancelled;
    if (s->failure.status == MPROF_OK && sequence_open(s, r->force, &r->log.summary)) {
        log_init_tables(&r->log, &s->layout);
        summarizer_init(&r->summarizer, &r->log);
    } else {
        r->log.failure = s->failure;
    }
    if (r->log.failure.status == MPROF_OK && log_is_sound(&r->log))
        return r;
    failure_report(&r->log.failure, error);
    mprof_reader_free(r);
    return NULL;
}

mprof_reader *
mprof_reader_open(const char *path, const char *const *options, mprof_error *error)
{
    mprof_reader *r = new_reader(options, error);
    if (!r)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    add_assembly_folder(r, folder);
    source_open_path(&r->sequence.source, path, &r->sequence.failure);
    return read_header(r, error);
}

mprof_reader *
mprof_reader_open_fd(int fd, const char *const *options, mprof_error *error)
{
    mprof_reader *r = new_reader(options, error);
    if (!r)
        return NULL;
    source_open_fd(&r->sequence.source, fd, &r->sequence.failure);
    return read_header(r, error);
}

mprof_reader *
mprof_reader_open_memory(const void *data, size_t size, const char *const *options,
                         mprof_error *error)
{
    mprof_reader *r = new_reader(options, error);
    if (!r)
        return NULL;
    source_open_memory(&r->sequence.source, data, size);
    return read_header(r, error);
}

mprof_reader *
mprof_reader_open_callback(mprof_read_function read, void *user, const char *const *options,
                           mprof_error *error)
{
    mprof_reader *r = new_reader(options, error);
    if (!r)
        return NULL;
    source_open_callback(&r->sequence.source, read, user);
    return read_header(r, error);
}

mprof_reader *
reader_hold(mprof_reader *r)
{
    r->holders++;
    return r;
}

void
mprof_reader_free(mprof_reader *reader)
{
    if (!reader || reader->holders--)
        return;
    reader_abandon_pass(reader);
    sequence_close(&reader->sequence);
    summarizer_clear(&reader->summarizer);
    log_clear(&reader->log);
    g_free(reader);
}
