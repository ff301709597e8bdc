#include "tools/input.h"

#include "lib/support/os.h"
#include "lib/support/units.h"
#include "tools/option_groups.h"
#include "tools/system.h"

#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* The program, its libraries, the threads' stacks and the buffers of a fixed size. */
enum { BASE_MEMORY_MIB = 5, BASE_MEMORY = BASE_MEMORY_MIB << 20 };

bool
is_standard_stream(const char *path)
{
    return g_str_equal(path, "-");
}

static void
on_warning(void *user, const char *message)
{
    const input *in = user;
    if (!in->hides_warnings)
        note("%s: warning: %s", in->name, message);
}

static void
on_progress(void *user, double done, uint64_t bytes_read G_GNUC_UNUSED)
{
    const input *in = user;
    if (!in->hides_progress)
        show_progress(done);
}

static mprof_reader *
open_reader(const input *in, const char *option, mprof_error *error)
{
    g_autofree const char **given = select_options(in->args, reader_options);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char **each = given; *each; each++)
        g_strv_builder_add(builder, *each);
    if (has_option(in->args, frame_options[0].key))
        g_strv_builder_add(builder, frame_options[0].key);
    if (option)
        g_strv_builder_add(builder, option);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    if (in->read)
        return mprof_reader_open_callback(in->read, in->read_user, (const char *const *)options,
                                          error);
    if (is_standard_stream(in->path))
        return mprof_reader_open_fd(STDIN_FILENO, (const char *const *)options, error);
    return mprof_reader_open(in->path, (const char *const *)options, error);
}

static mprof_budget *
budget_of(const input *in)
{
    return mprof_log_budget(mprof_reader_log(in->reader));
}

/* --max-memory counts on freed memory going back to the system, or at least to any thread. Without
 * it, a heap of large pages spares a fault for every 4 KiB. */
static void
tune_malloc(G_GNUC_UNUSED bool is_limited)
{
#ifdef __GLIBC__
    enum { HEAP = 128 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, is_limited ? 256 << 10 : 8 << 20);
    mallopt(M_TRIM_THRESHOLD, is_limited ? 512 << 10 : 2 * HEAP);
    if (!is_limited && mallopt(M_TOP_PAD, HEAP)) {
        g_autofree char *start = g_malloc(1 << 20);
        os_advise_large_pages(start, HEAP);
    }
#endif
}

int
input_open(input *in, const arguments *args, const char *path, const char *option)
{
    tune_malloc(has_option(args, "max-memory"));
    in->args = args;
    in->path = path;
    in->name = is_standard_stream(path) ? "standard input" : path;
    if (is_standard_stream(path) && is_terminal(STDIN_FILENO))
        return usage_error(args, "standard input is a terminal: name a log, or pipe one in.");

    mprof_error error;
    g_autofree const char **filters = select_options(args, filter_options);
    in->pipeline = mprof_pipeline_new(filters, &error);
    if (in->pipeline)
        in->reader = open_reader(in, option, &error);
    if (!in->reader)
        return input_fail(in, &error);
    mprof_reader_watch(in->reader, on_warning, on_progress, in);
    if (!mprof_budget_charge(budget_of(in), BASE_MEMORY))
        return complain(STATUS_FAILED,
                        "--max-memory leaves too little for the log: " PROGRAM " itself takes %dM",
                        BASE_MEMORY_MIB);
    return STATUS_DONE;
}

void
input_count_memory_of(input *in, const input *other)
{
    /* A refusal fails the reading that follows. */
    (void)mprof_budget_charge(budget_of(in), mprof_budget_used(budget_of(other)) - BASE_MEMORY);
}

void
input_clear(input *in)
{
    cancel_on_interrupt(NULL);
    end_progress();
    g_clear_pointer(&in->pipeline, mprof_pipeline_free);
    g_clear_pointer(&in->reader, mprof_reader_free);
}

int
input_run(input *in)
{
    mprof_error error;
    cancel_on_interrupt(in->reader);
    mprof_status status = mprof_pipeline_run(in->pipeline, in->reader, &error);
    end_progress();
    return status == MPROF_OK && !interrupted ? STATUS_DONE : input_fail(in, &error);
}

const mprof_summary *
input_summary(const input *in)
{
    return mprof_log_summary(mprof_reader_log(in->reader));
}

int
input_fail(const input *in, const mprof_error *error)
{
    if (interrupted || error->status == MPROF_ERROR_CLOSED)
        return STATUS_FAILED;
    if (error->status == MPROF_ERROR_OPTION)
        return usage_error(in->args, "%s", error->message);
    return complain(STATUS_FAILED, "%s: %s", in->name, error->message);
}

static void
add_repair(GString *repairs, const char *verb, uint64_t count, const char *which)
{
    if (count)
        g_string_append_printf(repairs, "%s%s %s call%s %s", repairs->len ? "; " : "", verb,
                               format_count(count).text, plural(count), which);
}

static void
note_repairs(const input *in)
{
    const mprof_summary *summary = input_summary(in);
    g_autoptr(GString) repairs = g_string_new(NULL);
    add_repair(repairs, "left out", summary->leaves_without_enter,
               "with no logged entry (precompiled code is not traced)");
    add_repair(repairs, "closed", summary->enters_without_leave, "with no logged return");
    add_repair(repairs, "closed", summary->frames_still_open, "still open at the end");
    if (repairs->len)
        note("%s: repaired the stacks: %s.", in->name, repairs->str);
}

int
input_conclude(const input *in, const char *verb, const char *ending)
{
    const mprof_summary *summary = input_summary(in);
    note_repairs(in);
    if (!summary->damage_count)
        return STATUS_DONE;
    return complain(STATUS_DAMAGED,
                    "%s: the log is damaged. %s the %s event%s that could be read%s.", in->name,
                    verb, format_count(summary->events).text, plural(summary->events), ending);
}
