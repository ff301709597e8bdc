/* The known answers at the top of the programs in tests/workloads. */
#include "lib/support/budget.h"
#include "tests/analysis/answers.h"
#include "tests/support/crafted_logs.h"
#include "tests/support/real_logs.h"

#define SERVICE "service-6.8"

static int
read_service(void **state)
{
    g_autoptr(GBytes) log = real_log(SERVICE);
    *state = RUN(log, .needs = MPROF_NEED_LEAKS | MPROF_NEED_TYPED_COSTS | MPROF_NEED_OBJECT_TYPES,
                 .reader = OPTIONS("no-assemblies"));
    return ((test_run *)*state)->status != MPROF_OK;
}

static int
forget_service(void **state)
{
    test_run_free(*state);
    return 0;
}

static answer *
ask_service(void **state, const char *analysis, const char *const *options)
{
    answer *a = g_new0(answer, 1);
    a->table = mprof_analyse(((test_run *)*state)->profile, analysis, options, &a->error);
    assert_ran(a);
    return a;
}

static void
checksum_is_the_hot_spot_and_quote_is_to_blame(void **state)
{
    g_autoptr(answer) top = ask_service(state, "top", NULL);
    assert_ptr_equal(row_named(top, "Shop.Pricing:Checksum"), top->table->rows);
    assert_int_equal(number_in(top, top->table->rows, "calls"), 8000);

    g_autoptr(answer) a = ask_service(state, "top", OPTIONS("callers=Checksum"));
    assert_outline(a, "caller", "calls",
                   "Shop.Pricing:Quote () | 4000\nShop.Audit:Stamp () | 4000\n");
    assert_in_range(number_in(a, &a->table->rows[1], "share"), 800000, 950000);
}

static void
walk_takes_less_time_than_its_caller(void **state)
{
    g_autoptr(answer) a = ask_service(state, "top", OPTIONS("by=time", "limit=0"));
    const mprof_row *walk = row_named(a, "Shop.Tree:Walk");
    assert_int_equal(number_in(a, walk, "calls"), 36000);
    /* It calls nothing but itself. */
    assert_int_equal(number_in(a, walk, "total_ns"), number_in(a, walk, "self_ns"));
    assert_true(walk > row_named(a, "Shop.Server:Handle"));
    /* 400 sleeps of 2 ms. */
    assert_true(number_in(a, row_named(a, "Shop.Ledger:Flush"), "wait_ns") >= 800000000);
}

static void
sessions_of_guests_are_the_leak(void **state)
{
    g_autoptr(answer) a = ask_service(state, "leaks", OPTIONS("limit=1"));
    assert_outline(a, "suspect", "objects retained_bytes", "Shop.Session | 1000 | 5384000\n");
    assert_outline(a, "growth", "growth_per_interval",
                   "+250 objects in each of 3 intervals | 250\n");
    assert_outline(a, "held_by", "holder",
                   "held by static of Shop.Config -> EventHandler -> Delegate[] -> EventHandler"
                   " | Shop.Config\n");
    assert_outline(a, "made_at", "survival",
                   "made at Server.OpenGuest: 1,000 of 1,000 survive | 1000000\n"
                   "made at Server.OpenMember: 0 of 3,000 survive | 0\n");
}

static void
neither_the_decoy_nor_the_sessions_parts_are_suspects(void **state)
{
    g_autoptr(answer) a = ask_service(state, "leaks", OPTIONS("limit=0"));
    g_autofree char *suspects = outline(a, "suspect", "");
    assert_null(strstr(suspects, "Byte[]"));
    assert_null(strstr(suspects, "EventHandler"));
    assert_null(strstr(suspects, "Delegate[]"));
    assert_int_equal(number_in(a, row_named(a, "with System.Byte[]"), "growth_objects"), 750);
}

static void
the_ledger_has_the_contended_lock(void **state)
{
    g_autoptr(answer) a = ask_service(state, "top", OPTIONS("by=locks", "limit=1"));
    assert_outline(a, NULL, "", "Shop.LedgerLock\n  at Ledger.Post\n");
}

static void
both_exceptions_have_their_catch_sites(void **state)
{
    g_autoptr(answer) a = ask_service(state, "top", OPTIONS("by=exceptions", "limit=2"));
    assert_outline(a, "type", "throws",
                   "System.FormatException | 2000\nSystem.TimeoutException | 40\n");
    assert_int_equal(number_in(a, row_named(a, "caught in Parser.Quantity"), "throws"), 2000);
    const mprof_row *timeouts = row_named(a, "caught in Server.Handle, thrown at Gateway.Send");
    assert_int_equal(number_in(a, timeouts, "throws"), 40);
    assert_string_equal(text_in(a, timeouts, "catcher"), "Shop.Server:Handle (int)");
}

static void
every_session_is_counted_as_allocated(void **state)
{
    g_autoptr(answer) a = ask_service(state, "top", OPTIONS("by=alloc"));
    assert_int_equal(number_in(a, row_named(a, "Shop.Session"), "objects"), 4000);
}

static void
every_default_fits_one_screen(void **state)
{
    const char *const options[] = {"by=calls",      "by=time",  "by=self", "by=alloc",
                                   "by=exceptions", "by=locks", "tree",    NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(answer) a = ask_service(state, options[i] ? "top" : "leaks", OPTIONS(options[i]));
        assert_in_range(a->table->row_count, 1, 20);
    }
}

static void
the_list_of_leaks_is_found_on_every_runtime(G_GNUC_UNUSED void **state)
{
    const char *const logs[] = {"heapshot-4.8", "heapshot-6.8", "full-4.8", "full-6.8"};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(answer) a = ask_real(logs[i], "leaks", OPTIONS("limit=1"));
        assert_outline(a, "suspect", "objects retained_bytes", "Demo.Leak | 300 | 7200\n");
        assert_contains(text_in(a, row_named(a, "held by"), "path"),
                        "List<Demo.Leak>\nDemo.Leak[]");
    }
}

static void
shots_without_roots_or_objects_are_explained(G_GNUC_UNUSED void **state)
{
    g_autoptr(answer) rootless = ask_real("toggle-6.8", "leaks", NULL);
    assert_note(rootless, "has no roots");
    g_autoptr(answer) boehm = ask_real("boehm-6.12", "leaks", NULL);
    assert_failed(boehm, MPROF_ERROR_NO_DATA, "Boehm");
    g_autoptr(answer) none = ask_real("calls-6.8", "leaks", NULL);
    assert_failed(none, MPROF_ERROR_NO_DATA, "record --for leaks");
}

static mprof_table *
analyse_or_compare(const mprof_profile *profile, const char *const *words, mprof_error *error)
{
    return strcmp(words[0], "diff") ? mprof_analyse(profile, words[0], words + 1, error)
                                    : mprof_compare(profile, profile, words + 1, error);
}

static void
a_lack_of_memory_at_any_point_is_an_error_and_never_a_short_table(G_GNUC_UNUSED void **state)
{
    const char *const requests[][4] = {{"top"},
                                       {"top", "tree"},
                                       {"top", "callers=@SUM(1)"},
                                       {"top", "by=exceptions"},
                                       {"leaks"},
                                       {"leaks", "limit=0"},
                                       {"diff"},
                                       {"diff", "by=alloc"}};
    g_autoptr(log_writer) w = log_writer_new(17, 8);
    craft_hostile_names(w);
    g_autoptr(test_run) run =
        RUN(log_finish(w), .needs = MPROF_NEED_LEAKS | MPROF_NEED_TYPED_COSTS);
    budget *memory = mprof_log_budget(run->log);
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        answer full = {0};
        answer tight = {0};
        memory->limit = SIZE_MAX;
        full.table = analyse_or_compare(run->profile, requests[i], &full.error);
        for (memory->limit = memory->used; !tight.table; memory->limit += 128) {
            assert_true(memory->limit == memory->used || tight.error.status == MPROF_ERROR_LIMIT);
            tight = (answer){0};
            tight.table = analyse_or_compare(run->profile, requests[i], &tight.error);
        }
        g_autofree char *expected = outline(&full, NULL, "");
        assert_outline(&tight, NULL, "", expected);
        mprof_table_free(full.table);
        mprof_table_free(tight.table);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checksum_is_the_hot_spot_and_quote_is_to_blame),
        cmocka_unit_test(walk_takes_less_time_than_its_caller),
        cmocka_unit_test(sessions_of_guests_are_the_leak),
        cmocka_unit_test(neither_the_decoy_nor_the_sessions_parts_are_suspects),
        cmocka_unit_test(the_ledger_has_the_contended_lock),
        cmocka_unit_test(both_exceptions_have_their_catch_sites),
        cmocka_unit_test(every_session_is_counted_as_allocated),
        cmocka_unit_test(every_default_fits_one_screen),
        cmocka_unit_test(the_list_of_leaks_is_found_on_every_runtime),
        cmocka_unit_test(shots_without_roots_or_objects_are_explained),
        cmocka_unit_test(a_lack_of_memory_at_any_point_is_an_error_and_never_a_short_table),
    };
    return cmocka_run_group_tests(tests, read_service, forget_service);
}
