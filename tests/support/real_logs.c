#include "tests/support/real_logs.h"

#include "lib/support/os.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS };

char *
real_log_path(const char *name)
{
    const char *sources = g_getenv("srcdir");
    return g_strdup_printf("%s/tests/logs/%s.mlpd.gz", sources ? sources : ".", name);
}

GBytes *
real_log(const char *name)
{
    g_autofree char *path = real_log_path(name);
    return read_log_file(path);
}

GBytes *
read_log_file(const char *path)
{
    gzFile file = gzopen(path, "rb");
    if (!file)
        g_error("cannot open %s", path);
    GByteArray *bytes = g_byte_array_new();
    guint8 block[16384];
    for (int size; (size = gzread(file, block, sizeof block)) > 0;)
        g_byte_array_append(bytes, block, (guint)size);
    gzclose(file);
    return g_byte_array_free_to_bytes(bytes);
}

GBytes *
gzip_bytes(GBytes *plain)
{
    z_stream stream = {.next_in = g_bytes_get_data(plain, NULL),
                       .avail_in = (uInt)g_bytes_get_size(plain)};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("cannot start deflate");
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    Bytef *packed = stream.next_out = g_malloc(stream.avail_out);
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
        g_error("cannot deflate");
    deflateEnd(&stream);
    return g_bytes_new_take(packed, stream.total_out);
}

size_t
inflated_size(GBytes *packed)
{
    z_stream stream = {.next_in = g_bytes_get_data(packed, NULL),
                       .avail_in = (uInt)g_bytes_get_size(packed)};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        g_error("cannot start inflate");
    Bytef block[16384];
    do {
        stream.next_out = block;
        stream.avail_out = sizeof block;
    } while (inflate(&stream, Z_NO_FLUSH) == Z_OK);
    inflateEnd(&stream);
    return stream.total_out;
}

gboolean
print_bytes(GBytes *bytes)
{
    return os_write_all(1, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
}
