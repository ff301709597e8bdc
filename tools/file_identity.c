#include "tools/file_identity.h"

#include "lib/support/os.h"
#include "tools/input.h"

#include <inttypes.h>
#include <sys/stat.h>

static char *
identify(const struct stat *status, const char *name)
{
    return g_strdup_printf("%jx:%jx/%s", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                           name);
}

/* A file to come is a name in a folder, perhaps at the end of links that dangle until then. */
static char *
identify_absent(const char *path)
{
    g_autofree char *target = os_follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target), *name = g_path_get_basename(target);
    struct stat status;
    return stat(folder, &status) == 0 ? identify(&status, name) : g_strdup(path);
}

char *
file_identity(const char *path, int standard_fd)
{
    struct stat status;
    if ((is_standard_stream(path) ? fstat(standard_fd, &status) : stat(path, &status)) != 0)
        return identify_absent(path);
    return S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode) ? NULL : identify(&status, "");
}
