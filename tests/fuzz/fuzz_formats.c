/* The reader with every registered emitter and every analysis. */
#include "tests/fuzz/fuzz.h"

#include <errno.h>

/* A small log can ask for a huge output: some formats repeat a deep stack on every line. */
enum { OUTPUT_LIMIT = 8 << 20 };

static const char *const filters[][3] = {
    {"thread=1"},    {"from=20us", "to=3ms"},     {"to=5ms"},
    {"max-depth=1"}, {"exclude=*:*", "from=1ms"}, {"include=*e*"},
};

static const char *const analyses[][4] = {
    {"top", "by=calls"},
    {"top", "by=time", "tree"},
    {"top", "by=self", "callers=*"},
    {"top", "by=alloc"},
    {"top", "by=samples"},
    {"top", "by=exceptions"},
    {"top", "by=locks"},
    {"leaks"},
    {"gc"},
    {"slowest"},
    {"slowest", "method=Main"},
};

static int
count_output(void *user, const void *bytes G_GNUC_UNUSED, size_t size)
{
    size_t *written = user;
    *written += size;
    errno = ENOSPC;
    return *written > OUTPUT_LIMIT ? -1 : 0;
}

static void
check_table(mprof_table *table, const mprof_error *error)
{
    if (!table) {
        check_message(error->message);
        return;
    }
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const mprof_cell *cell = &table->rows[row].cells[column];
            if (cell->known && table->columns[column].type == MPROF_COLUMN_TEXT)
                g_assert_true(g_utf8_validate(cell->text, -1, NULL));
        }
    }
    mprof_table_free(table);
}

static void
analyse(const mprof_profile *profile)
{
    mprof_error error = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(analyses); i++)
        check_table(mprof_analyse(profile, analyses[i][0], &analyses[i][1], &error), &error);
    check_table(mprof_compare(profile, profile, NULL, &error), &error);
}

static void
require_analyses(mprof_pipeline *pipeline)
{
    for (size_t i = 0; i < G_N_ELEMENTS(analyses); i++) {
        uint32_t needs = 0;
        mprof_status status = mprof_analysis_needs(analyses[i][0], &analyses[i][1], &needs, NULL);
        g_assert_cmpint(status, ==, MPROF_OK);
        mprof_pipeline_require(pipeline, needs);
    }
}

static mprof_reader *
open_input(const uint8_t *data, size_t size)
{
    const char *frames = choice(data, size, 1) & 8 ? "all-frames" : NULL;
    return mprof_reader_open_memory(
        data, size, (const char *const[]){MEMORY_LIMIT, "jobs=1", frames, NULL}, NULL);
}

static void
discard_sink(void *sink)
{
    mprof_sink_discard(sink);
}

/* Runs all the formats that the log can fill, or one alone, which may take a shorter way. */
static void
convert(const uint8_t *data, size_t size, const mprof_summary *summary)
{
    unsigned filter = choice(data, size, 2) % 16, alone = choice(data, size, 3);
    mprof_registry *registry = mprof_registry_new();
    const mprof_emitter *only = mprof_registry_get(registry, alone % 32);
    mprof_pipeline *pipeline =
        mprof_pipeline_new(filter < G_N_ELEMENTS(filters) ? filters[filter] : NULL, NULL);
    g_autoptr(GPtrArray) sinks = g_ptr_array_new_with_free_func(discard_sink);
    size_t written = 0;

    const mprof_emitter *emitter;
    for (size_t i = 0; (emitter = mprof_registry_get(registry, i)); i++) {
        if (only ? emitter != only : emitter->lacks && emitter->lacks(summary))
            continue;
        mprof_sink *sink = mprof_sink_open_callback(count_output, &written, NULL, NULL);
        g_ptr_array_add(sinks, sink);
        g_assert_cmpint(mprof_pipeline_add(pipeline, emitter, sink, NULL, NULL), ==, MPROF_OK);
    }
    if (!only)
        require_analyses(pipeline);

    mprof_error error = {0};
    mprof_reader *reader = open_input(data, size);
    if (mprof_pipeline_run(pipeline, reader, &error) != MPROF_OK)
        check_message(error.message);
    else if (!only)
        analyse(mprof_pipeline_profile(pipeline));
    mprof_pipeline_free(pipeline);
    mprof_reader_free(reader);
    g_ptr_array_set_size(sinks, 0);
    mprof_registry_free(registry);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mprof_reader *reader = open_input(data, size);
    mprof_pipeline *survey = mprof_pipeline_new(NULL, NULL);
    if (reader && mprof_pipeline_run(survey, reader, NULL) == MPROF_OK)
        convert(data, size, mprof_log_summary(mprof_reader_log(reader)));
    mprof_pipeline_free(survey);
    mprof_reader_free(reader);
    return 0;
}
