#include "tools/file_identity.h"

#include "lib/support/os.h"
#include "tools/input.h"
#include "tools/system.h"

#include <inttypes.h>

static char *
identify(os_status status, const char *name)
{
    return g_strdup_printf("%" PRIx64 ":%" PRIx64 "/%s", status.volume, status.number, name);
}

/* A file to come is a name in a folder, perhaps at the end of links that dangle until then. */
static char *
identify_absent(const char *path)
{
    g_autofree char *target = os_follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target), *name = g_path_get_basename(target);
    g_autofree char *folded = fold_file_name(name);
    os_status status = os_stat(folder);
    return status.number ? identify(status, folded) : g_strdup(path);
}

char *
file_identity(const char *path, int standard_fd)
{
    os_status status = is_standard_stream(path) ? os_fstat(standard_fd) : os_stat(path);
    if (status.kind == OS_MISSING)
        return identify_absent(path);
    return status.number ? identify(status, "") : NULL;
}
