#include "lib/pipeline/declaration.h"

#include <glib.h>
#include <string.h>

/* The struct as first released. It must not follow the struct when that grows. */
#define SMALLEST_DECLARATION (offsetof(mprof_emitter, release) + sizeof(void (*)(void)))

mprof_status
declaration_copy(const mprof_emitter *declared, mprof_emitter *copy, mprof_error *error)
{
    static const char *const no_extensions[] = {NULL};
    static const mprof_option no_options[] = {{NULL, NULL, NULL}};
    if (!declared)
        return mprof_fail(error, MPROF_ERROR_OPTION, "there is no such format");
    if (declared->abi != MPROF_EMITTER_ABI)
        return mprof_fail(error, MPROF_ERROR_VERSION,
                          "the emitter was built for ABI %u, but this libmprof has ABI %d: build "
                          "it again",
                          declared->abi, MPROF_EMITTER_ABI);
    if (declared->size < SMALLEST_DECLARATION)
        return mprof_fail(error, MPROF_ERROR_VERSION,
                          "the emitter's size must be set to sizeof(mprof_emitter)");
    *copy = (mprof_emitter){0};
    memcpy(copy, declared, MIN(declared->size, sizeof *copy));
    copy->size = sizeof *copy;
    copy->summary = copy->summary ? copy->summary : "";
    copy->extensions = copy->extensions ? copy->extensions : no_extensions;
    copy->options = copy->options ? copy->options : no_options;
    if (!copy->name || !*copy->name)
        return mprof_fail(error, MPROF_ERROR_OPTION, "the emitter has no name");
    return MPROF_OK;
}

/* Case does not matter, as it does not on the systems that CLRProfiler runs on. */
static bool
ends_in(const char *name, size_t length, const char *ending)
{
    size_t size = strlen(ending);
    return length >= size && g_ascii_strncasecmp(name + length - size, ending, size) == 0;
}

const char *
declaration_extension(const mprof_emitter *emitter, const char *file_name)
{
    size_t length = strlen(file_name);
    size_t unpacked = g_str_has_suffix(file_name, ".gz") ? length - strlen(".gz") : length;
    const char *longest = NULL;
    for (const char *const *extension = emitter->extensions; *extension; extension++)
        if ((ends_in(file_name, length, *extension) || ends_in(file_name, unpacked, *extension)) &&
            (!longest || strlen(*extension) > strlen(longest)))
            longest = *extension;
    return longest;
}
