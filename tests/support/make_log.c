/* Writes a crafted log to standard output: make_log NAME [NUMBER]. See crafted_logs.h. */
#include "tests/support/crafted_logs.h"
#include "tests/support/real_logs.h"

static const struct recipe {
    const char *name;
    unsigned number; /* the default */
    void (*in_version)(log_writer *w);
    void (*with_number)(log_writer *w, unsigned number);
} recipes[] = {
    {"hostile-names", LOG_NEWEST, .in_version = craft_hostile_names},
    {"everything", LOG_NEWEST, .in_version = craft_everything},
    {"coverage", 13, .in_version = craft_coverage},
    {"deep-stack", 100000, .with_number = craft_deep_stack},
    {"deep-cycle", 1200, .with_number = craft_deep_cycle},
    {"chain", 30000, .with_number = craft_chain},
    {"threads", 1000, .with_number = craft_threads},
    {"methods", 10000, .with_number = craft_methods},
    {"assemblies", 7, .with_number = craft_assemblies},
    {"paths", 10000, .with_number = craft_paths},
    {"types", 10000, .with_number = craft_types},
    {"objects", 10000, .with_number = craft_objects},
    {"long-names", 100, .with_number = craft_long_names},
    {"long-call", 3600, .with_number = craft_long_call},
    {"nonsense", 0, .with_number = craft_nonsense},
};

static bool
write_log(const struct recipe *recipe, unsigned number)
{
    g_autoptr(log_writer) w = log_writer_new(recipe->in_version ? number : LOG_NEWEST, 8);
    if (recipe->in_version)
        recipe->in_version(w);
    else
        recipe->with_number(w, number);
    return print_bytes(log_finish(w));
}

int
main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(recipes); i++) {
        if (g_str_equal(argv[1], recipes[i].name)) {
            guint64 number = argc > 2 ? g_ascii_strtoull(argv[2], NULL, 10) : recipes[i].number;
            return write_log(&recipes[i], (unsigned)number) ? 0 : 1;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        g_printerr("usage: make_log %s [%s]\n", recipes[i].name,
                   recipes[i].in_version ? "VERSION" : "NUMBER");
    return 2;
}
