/* The part of os.h that is the same on every system. */
#include "lib/support/os.h"

#include <glib.h>

char *
os_follow_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *place = g_strdup(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        g_autofree char *target = g_file_read_link(place, NULL);
        if (!target || !*target)
            break;
        g_autofree char *folder = g_path_get_dirname(place);
        g_free(place);
        place =
            g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return place;
}

void
os_thread_join(os_thread thread)
{
    pthread_join(thread, NULL);
}

void
os_monitor_init(os_monitor *monitor)
{
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

void
os_monitor_destroy(os_monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

void
os_lock(os_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void
os_unlock(os_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void
os_wait(os_monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

void
os_wake_all(os_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}
