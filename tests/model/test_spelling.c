/* Mono's names, as the C# source has them. The inputs are from logs of mcs's and Roslyn's code. */
#include "lib/support/names.h"
#include "tests/support/check.h"

static const struct {
    const char *logged, *brief, *full;
} NAMES[] = {
    {"Shop.P:Main (string[])", "P.Main", "Shop.P.Main(string[])"},
    {"Shop.Cart`1<T_REF>:Scan (T_REF,single&)", "Cart<T>.Scan", "Shop.Cart<T>.Scan(T, float&)"},
    {"Shop.Cart`1<string>:Pay<int> (int[,])", "Cart<string>.Pay<int>",
     "Shop.Cart<string>.Pay<int>(int[,])"},
    {"Shop.P/Inner:get_Size ()", "P.Inner.Size (get)", "Shop.P.Inner.Size (get)"},
    {"Shop.P:.cctor ()", "P (static constructor)", "Shop.P (static constructor)"},
    {"Shop.P:System.IDisposable.Dispose ()", "P.Dispose", "Shop.P.System.IDisposable.Dispose()"},
    {"(wrapper managed-to-native) System.IO.MonoIO:Close (intptr)", "MonoIO.Close (native)",
     "System.IO.MonoIO.Close(IntPtr) (native)"},
    {"(wrapper managed-to-native) object:__icall_wrapper_mono_ldstr (intptr)",
     "mono_ldstr (runtime)", "mono_ldstr (runtime)"},
    {"Shop.P:<Main>m__0 (string)", "P.Main (lambda)", "Shop.P.Main (lambda 0)"},
    {"Shop.P/<Main>c__AnonStorey1:<>m__0 (string)", "P.Main (lambda)", "Shop.P.Main (lambda 1.0)"},
    {"Shop.Cart`1/<Scan>c__Iterator0<T_REF>:MoveNext ()", "Cart<T>.Scan (iterator)",
     "Shop.Cart<T>.Scan (iterator 0)"},
    {"Shop.P/<Scan>c__Iterator0:Dispose ()", "P.Scan (iterator, Dispose)",
     "Shop.P.Scan (iterator 0, Dispose)"},
    {"Shop.P/<Pay>c__async1`1<int>:MoveNext ()", "P<int>.Pay (async)", "Shop.P<int>.Pay (async 1)"},
    {"Shop.P/<>c:<Main>b__0_1 (string)", "P.Main (lambda)", "Shop.P.Main (lambda 0.1)"},
    {"Shop.P:<.ctor>b__5_0 ()", "P (lambda in constructor)", "Shop.P (lambda 5.0 in constructor)"},
    {"Shop.P:<Main>g__Add2|0_3 ()", "P.Main.Add2 (local function)",
     "Shop.P.Main.Add2 (local function 0.3)"},
    {"Shop.P/<Pay>d__13:MoveNext ()", "P.Pay (state machine)", "Shop.P.Pay (state machine 13)"},
    {"Shop.P/<>c/<<Pay>b__13_0>d:MoveNext ()", "P.Pay (async lambda)",
     "Shop.P.Pay (async lambda 13.0)"},
    {"Shop.P.<>c__DisplayClass0_0", "P (closure)", "Shop.P (closure 0.0)"},
    {"<>f__AnonymousType0`1<<s>j__TPar_REF>:ToString ()", "AnonymousType0<T>.ToString",
     "AnonymousType0<T>.ToString()"},
    {"System.Func<System.Int16[],Shop.Order>[]", "Func<short[], Order>[]",
     "System.Func<short[], Shop.Order>[]"},
    {"[callers lost]", "[callers lost]", "[callers lost]"},
    {"[native]", "[native]", "[native]"},
    {"<unknown method 0x10>", "<unknown method 0x10>", "<unknown method 0x10>"},
};

static void
names_read_as_in_the_source(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(GString) brief = g_string_new(NULL), full = g_string_new(NULL);
        name_spell(NAMES[i].logged, NAME_SHORT, brief);
        name_spell(NAMES[i].logged, NAME_FULL, full);
        assert_string_equal(brief->str, NAMES[i].brief);
        assert_string_equal(full->str, NAMES[i].full);
    }
}

static void
either_spelling_finds_a_method(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        assert_true(name_match_whole(NAMES[i].logged, NAMES[i].logged));
        assert_true(name_match_method(NAMES[i].brief, NAMES[i].logged) >= MATCH_ENDING);
        assert_true(name_match_method(NAMES[i].full, NAMES[i].logged) >= MATCH_ENDING);
    }
    assert_true(name_match_method("P.Main (lambda)", "Shop.P:Main ()") <= MATCH_SIMILAR);
}

static void
arguments_go_before_parameters_and_the_role_stays(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) name = g_string_new("Map<List<int>, T>.Item(string, int) (get)");
    assert_true(name_abridge(name));
    assert_string_equal(name->str, "Map<..>.Item(string, int) (get)");
    assert_true(name_abridge(name));
    assert_string_equal(name->str, "Map<..>.Item(..) (get)");
    assert_false(name_abridge(name));
}

static void
a_damaged_name_is_spelled_in_proportion(G_GNUC_UNUSED void **state)
{
    static const char marks[] = "<>[](),./:`|_ &*";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < 20000; i++) {
        g_autofree char *name = g_strdup(NAMES[i % G_N_ELEMENTS(NAMES)].logged);
        for (size_t left = i % 5; left--;)
            name[g_rand_int_range(random, 0, (int)strlen(name))] =
                marks[g_rand_int_range(random, 0, sizeof marks - 1)];
        g_autoptr(GString) spelled = g_string_new(NULL);
        name_spell(name, (name_detail)(i % NAME_AS_LOGGED), spelled);
        while (name_abridge(spelled))
            continue;
        assert_in_range(spelled->len, 0, 2 * strlen(name) + 20);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_read_as_in_the_source),
        cmocka_unit_test(either_spelling_finds_a_method),
        cmocka_unit_test(arguments_go_before_parameters_and_the_role_stays),
        cmocka_unit_test(a_damaged_name_is_spelled_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
