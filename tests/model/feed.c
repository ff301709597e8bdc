#include "tests/model/feed.h"

#include <errno.h>
#include <string.h>

static ptrdiff_t
read_feed(void *user, void *buffer, size_t size)
{
    feed *source = user;
    GBytes *part = source->head;
    uint64_t offset = source->given;
    if (offset >= g_bytes_get_size(part)) {
        errno = source->failure;
        if (!source->repeated)
            return source->failure ? -1 : 0;
        offset = (offset - g_bytes_get_size(part)) % g_bytes_get_size(source->repeated);
        part = source->repeated;
    }
    size = MIN(size, g_bytes_get_size(part) - (size_t)offset);
    if (source->piece)
        size = MIN(size, source->piece);
    memcpy(buffer, (const char *)g_bytes_get_data(part, NULL) + offset, size);
    source->given += size;
    return (ptrdiff_t)size;
}

test_run *
open_feed(feed *source, const char *const *options)
{
    mprof_error error = {0};
    return adopt_reader(mprof_reader_open_callback(read_feed, source, options, &error), &error);
}
