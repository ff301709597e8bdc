#include "tools/file_identity.h"

#include "tools/input.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { MOST_LINKS = 40 };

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
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_autofree char *target = g_file_read_link(link, NULL);
        if (!target)
            break;
        g_autofree char *next =
            g_build_filename(g_path_is_absolute(target) ? "/" : folder, target, NULL);
        g_free(folder);
        g_free(name);
        folder = g_path_get_dirname(next);
        name = g_path_get_basename(next);
    }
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
