#include "lib/pipeline/declaration.h"

#include <gmodule.h>
#include <string.h>

/* The formats define this list. It is all that the library knows of them. */
extern const mprof_emitter *const builtin_emitters[];

struct mprof_registry {
    GPtrArray *emitters;
    GPtrArray *modules;
};

static void
close_module(void *module)
{
    g_module_close(module);
}

mprof_registry *
mprof_registry_new(void)
{
    mprof_registry *registry = g_new(mprof_registry, 1);
    registry->emitters = g_ptr_array_new_with_free_func(g_free);
    registry->modules = g_ptr_array_new_with_free_func(close_module);
    for (const mprof_emitter *const *emitter = builtin_emitters; *emitter; emitter++)
        mprof_registry_add(registry, *emitter, NULL);
    return registry;
}

void
mprof_registry_free(mprof_registry *registry)
{
    if (!registry)
        return;
    g_ptr_array_unref(registry->emitters);
    g_ptr_array_unref(registry->modules);
    g_free(registry);
}

mprof_status
mprof_registry_add(mprof_registry *registry, const mprof_emitter *emitter, mprof_error *error)
{
    mprof_emitter copy = {0};
    mprof_status status = declaration_copy(emitter, &copy, error);
    if (status != MPROF_OK)
        return status;
    if (mprof_registry_find(registry, copy.name))
        return mprof_fail(error, MPROF_ERROR_OPTION, "there is already a format named \"%s\"",
                          copy.name);
    g_ptr_array_add(registry->emitters, g_memdup2(&copy, sizeof copy));
    return MPROF_OK;
}

mprof_status
mprof_registry_load(mprof_registry *registry, const char *path, mprof_error *error)
{
    /* GModule would search the system for a bare name, try other suffixes for a missing file,
     * and follow a libtool archive to another file. */
    g_autofree char *exact =
        g_path_is_absolute(path) ? g_strdup(path) : g_strconcat("./", path, NULL);
    if (!g_file_test(exact, G_FILE_TEST_IS_REGULAR) || g_str_has_suffix(exact, ".la"))
        return mprof_fail(error, MPROF_ERROR_IO,
                          "cannot load the plug-in %s: there is no such shared object", path);
    GModule *module = g_module_open(exact, G_MODULE_BIND_LOCAL);
    if (!module)
        return mprof_fail(error, MPROF_ERROR_IO, "cannot load the plug-in %s: %s", path,
                          g_module_error());
    void *emitter = NULL;
    mprof_error cause = {MPROF_ERROR_VERSION, "it does not define mprof_plugin"};
    if (g_module_symbol(module, "mprof_plugin", &emitter) &&
        mprof_registry_add(registry, emitter, &cause) == MPROF_OK) {
        g_ptr_array_add(registry->modules, module);
        return MPROF_OK;
    }
    g_module_close(module);
    return mprof_fail(error, cause.status, "cannot load the plug-in %s: %s", path, cause.message);
}

const mprof_emitter *
mprof_registry_get(const mprof_registry *registry, size_t index)
{
    return index < registry->emitters->len ? registry->emitters->pdata[index] : NULL;
}

const mprof_emitter *
mprof_registry_find(const mprof_registry *registry, const char *name)
{
    const mprof_emitter *emitter;
    for (size_t i = 0; (emitter = mprof_registry_get(registry, i)); i++)
        if (g_ascii_strcasecmp(emitter->name, name) == 0)
            break;
    return emitter;
}

const mprof_emitter *
mprof_registry_find_for_file(const mprof_registry *registry, const char *file_name)
{
    const mprof_emitter *emitter, *best = NULL;
    size_t longest = 0;
    for (size_t i = 0; (emitter = mprof_registry_get(registry, i)); i++) {
        const char *extension = declaration_extension(emitter, file_name);
        if (extension && strlen(extension) > longest) {
            longest = strlen(extension);
            best = emitter;
        }
    }
    return best;
}
