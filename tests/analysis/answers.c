#include "tests/analysis/answers.h"

#include "tests/support/real_logs.h"

static answer *
answer_from(GBytes *log, GBytes *second_log, const char *const *filters, const char *analysis,
            const char *const *options)
{
    answer *a = g_new0(answer, 1);
    uint32_t needs = 0;
    if (mprof_analysis_needs(analysis, options, &needs, &a->error) == MPROF_OK) {
        g_autoptr(test_run) run = RUN(log, .filters = filters, .needs = needs);
        assert_ran(run);
        if (second_log) {
            g_autoptr(test_run) second = RUN(second_log, .needs = needs);
            assert_ran(second);
            a->table = mprof_compare(run->profile, second->profile, options, &a->error);
        } else {
            a->table = mprof_analyse(run->profile, analysis, options, &a->error);
        }
    }
    a->status = a->error.status;
    assert_int_equal(a->table != NULL, a->status == MPROF_OK);
    return a;
}

answer *
ask(GBytes *log, const char *analysis, const char *const *options)
{
    return answer_from(log, NULL, NULL, analysis, options);
}

answer *
ask_filtered(GBytes *log, const char *const *filters, const char *analysis,
             const char *const *options)
{
    return answer_from(log, NULL, filters, analysis, options);
}

answer *
ask_real(const char *log_name, const char *analysis, const char *const *options)
{
    g_autoptr(GBytes) log = real_log(log_name);
    return ask(log, analysis, options);
}

answer *
ask_diff(GBytes *before, GBytes *after, const char *const *options)
{
    return answer_from(before, after, NULL, "diff", options);
}

void
answer_free(answer *a)
{
    mprof_table_free(a->table);
    g_free(a);
}

static const mprof_cell *
cell_in(const answer *a, const mprof_row *row, const char *key)
{
    for (size_t i = 0; i < a->table->column_count; i++)
        if (strcmp(a->table->columns[i].key, key) == 0)
            return &row->cells[i];
    fail_msg("there is no column %s", key);
    abort();
}

int64_t
number_in(const answer *a, const mprof_row *row, const char *key)
{
    assert_true(cell_in(a, row, key)->known);
    return cell_in(a, row, key)->number;
}

const char *
text_in(const answer *a, const mprof_row *row, const char *key)
{
    assert_true(cell_in(a, row, key)->known);
    return cell_in(a, row, key)->text;
}

const mprof_row *
row_named(const answer *a, const char *name_start)
{
    assert_ran(a);
    for (size_t i = 0; i < a->table->row_count; i++)
        if (g_str_has_prefix(text_in(a, &a->table->rows[i], "name"), name_start))
            return &a->table->rows[i];
    fail_msg("there is no row \"%s\" in\n%s", name_start, outline(a, NULL, ""));
    abort();
}

char *
outline(const answer *a, const char *kind, const char *keys)
{
    assert_ran(a);
    g_auto(GStrv) columns = g_strsplit(keys, " ", -1);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < a->table->row_count; i++) {
        const mprof_row *row = &a->table->rows[i];
        if (kind && strcmp(row->kind, kind) != 0)
            continue;
        g_string_append_printf(text, "%*s%s", kind ? 0 : 2 * (int)row->depth, "",
                               text_in(a, row, "name"));
        for (char **key = columns; *key; key++) {
            const mprof_cell *cell = cell_in(a, row, *key);
            if (cell->known && cell->text)
                g_string_append_printf(text, " | %s", cell->text);
            else if (cell->known)
                g_string_append_printf(text, " | %" G_GINT64_FORMAT, cell->number);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

void
assert_note(const answer *a, const char *part)
{
    assert_ran(a);
    for (size_t i = 0; i < a->table->note_count; i++)
        if (strstr(a->table->notes[i], part))
            return;
    fail_msg("no note says \"%s\"", part);
}

void
write_pause(log_writer *w, pause_times times)
{
    log_gc(w, MPROF_GC_PRE_STOP_WORLD, 1);
    log_wait(w, times.stopping);
    log_gc(w, MPROF_GC_POST_STOP_WORLD, 1);
    log_flush_all(w);
    log_wait(w, times.flushing);
    log_sync_point(w, MPROF_SYNC_WORLD_STOP);
    if (times.walking)
        log_heap_start(w);
    log_gc(w, MPROF_GC_START, 1);
    log_wait(w, times.collecting);
    log_gc(w, MPROF_GC_END, 1);
    log_gc(w, MPROF_GC_PRE_START_WORLD, 1);
    log_wait(w, times.walking);
    if (times.walking)
        log_heap_end(w);
    log_sync_point(w, MPROF_SYNC_WORLD_START);
    log_flush(w);
    log_wait(w, times.restarting);
    log_gc(w, MPROF_GC_POST_START_WORLD, 1);
}

void
log_counters(log_writer *w, const char *name, int64_t value, int64_t cpu_time)
{
    const log_counter counters[] = {{.index = 1, .name = name, .integer = value},
                                    {.index = 2, .name = "User Time", .integer = cpu_time / 100}};
    log_counter_descriptions(w, counters, G_N_ELEMENTS(counters));
    log_counter_values(w, counters, G_N_ELEMENTS(counters));
}
