#include "lib/pipeline/sink.h"

#include "lib/pipeline/destination.h"
#include "lib/support/options.h"
#include "lib/support/text.h"

#include <glib.h>
#include <zlib.h>

struct mprof_sink {
    destination destination;
    mprof_error failure;
    bool compresses, member_is_open;
    z_stream stream;
    gz_header header;
    text buffer;
};

static void
compress_bytes(mprof_sink *sink, const void *bytes, size_t size, int flush)
{
    uint8_t packed[1 << 15];
    sink->stream.next_in = (Bytef *)bytes;
    sink->stream.avail_in = (uInt)size;
    do {
        sink->stream.next_out = packed;
        sink->stream.avail_out = sizeof packed;
        (void)deflate(&sink->stream, flush);
        destination_write(&sink->destination, packed, sizeof packed - sink->stream.avail_out,
                          &sink->failure);
    } while (sink->stream.avail_out == 0);
    sink->member_is_open = flush != Z_FINISH;
}

static void
pass_on(void *target, const void *bytes, size_t size)
{
    mprof_sink *sink = target;
    if (!sink->compresses) {
        destination_write(&sink->destination, bytes, size, &sink->failure);
        return;
    }
    for (size_t done = 0; done < size && !sink_failure(sink); done += TEXT_BUFFER_SIZE)
        compress_bytes(sink, (const char *)bytes + done, MIN(size - done, TEXT_BUFFER_SIZE),
                       Z_NO_FLUSH);
}

static bool
read_options(mprof_sink *sink, const char *const *options, bool *replace)
{
    const char *unknown = options_unknown(options, (const char *const[]){"gzip", "replace", NULL});
    if (unknown)
        return fail(&sink->failure, MPROF_ERROR_OPTION, "a sink has no option \"%s\"", unknown);
    return (options_switch(options, "gzip", &sink->compresses) &&
            options_switch(options, "replace", replace)) ||
           fail(&sink->failure, MPROF_ERROR_OPTION, "gzip and replace take yes or no");
}

/* The fastest level: outputs are large and repetitive, and someone is waiting for them. */
static bool
start_compressing(mprof_sink *sink)
{
    enum { GZIP_UNIX = 3 };
    sink->member_is_open = true;
    if (deflateInit2(&sink->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return fail(&sink->failure, MPROF_ERROR_LIMIT, "there is no memory to compress the output");
    /* zlib would name the system that it runs on. */
    sink->header.os = GZIP_UNIX;
    return deflateSetHeader(&sink->stream, &sink->header) == Z_OK;
}

static mprof_sink *
open_sink(destination d, const char *path, const char *const *options, mprof_error *error)
{
    mprof_sink *sink = g_new0(mprof_sink, 1);
    bool replace = true;
    sink->destination = d;
    sink->compresses = path && g_str_has_suffix(path, ".gz");
    text_init(&sink->buffer, pass_on, sink);
    if (read_options(sink, options, &replace) && (!sink->compresses || start_compressing(sink)) &&
        (!path || destination_open_path(&sink->destination, path, replace, &sink->failure)))
        return sink;
    mprof_sink_close(sink, error);
    return NULL;
}

mprof_sink *
mprof_sink_open(const char *path, const char *const *options, mprof_error *error)
{
    return open_sink((destination){.file.fd = -1}, path, options, error);
}

mprof_sink *
mprof_sink_open_fd(int fd, const char *const *options, mprof_error *error)
{
    return open_sink((destination){.file.fd = fd}, NULL, options, error);
}

mprof_sink *
mprof_sink_open_memory(char **data, size_t *size, const char *const *options, mprof_error *error)
{
    return open_sink((destination){.file.fd = -1, .memory_result = data, .size_result = size}, NULL,
                     options, error);
}

mprof_sink *
mprof_sink_open_callback(mprof_write_function write, void *user, const char *const *options,
                         mprof_error *error)
{
    return open_sink((destination){.file.fd = -1, .write = write, .user = user}, NULL, options,
                     error);
}

void
mprof_sink_write(mprof_sink *sink, const void *bytes, size_t size)
{
    if (sink)
        text_bytes(&sink->buffer, bytes, size);
}

void
mprof_sink_printf(mprof_sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *formatted = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mprof_sink_write(sink, formatted, strlen(formatted));
}

const char *
sink_path(const mprof_sink *sink)
{
    return sink ? sink->destination.path : NULL;
}

void
sink_watch(mprof_sink *sink, const atomic_bool *cancelled)
{
    if (sink)
        sink->destination.cancelled = cancelled;
}

const mprof_error *
sink_failure(const mprof_sink *sink)
{
    return sink && sink->failure.status != MPROF_OK ? &sink->failure : NULL;
}

void
sink_flush(mprof_sink *sink)
{
    if (!sink || sink_failure(sink))
        return;
    text_flush(&sink->buffer);
    if (sink->member_is_open) {
        compress_bytes(sink, "", 0, Z_FINISH);
        deflateReset(&sink->stream); /* anything written later is another member */
    }
}

mprof_status
mprof_sink_close(mprof_sink *sink, mprof_error *error)
{
    if (!sink)
        return MPROF_OK;
    sink_flush(sink);
    destination_close(&sink->destination, &sink->failure);
    mprof_status status = failure_report(&sink->failure, error);
    if (sink->compresses)
        deflateEnd(&sink->stream);
    g_free(sink);
    return status;
}

void
mprof_sink_discard(mprof_sink *sink)
{
    if (sink)
        fail(&sink->failure, MPROF_ERROR_CANCELLED, "discarded");
    mprof_sink_close(sink, NULL);
}
