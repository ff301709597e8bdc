#include "lib/input/gunzip.h"

#include <glib.h>
#include <string.h>
#include <zlib.h>

struct gunzip {
    source *source;
    damage_record *damage;
    z_stream stream;
    uint64_t produced;
    bool in_member;
    bool lost; /* since an error, no member has given a byte */
    uint8_t input[1 << 17];
};

gunzip *
gunzip_new(source *s, damage_record *damage, const uint8_t *first_bytes, size_t count)
{
    gunzip *g = g_new0(gunzip, 1);
    g->source = s;
    g->damage = damage;
    memcpy(g->input, first_bytes, count);
    g->stream.next_in = g->input;
    g->stream.avail_in = (uInt)count;
    if (inflateInit2(&g->stream, MAX_WBITS + 16) != Z_OK)
        g_clear_pointer(&g, g_free);
    return g;
}

void
gunzip_free(gunzip *g)
{
    if (g)
        inflateEnd(&g->stream);
    g_free(g);
}

/* Deflate has no way back into a stream, but a later member can be whole. */
static void
skip_to_possible_member(gunzip *g)
{
    uint8_t *found = memchr(g->stream.next_in, 0x1f, g->stream.avail_in);
    uInt skipped = found ? (uInt)(found - g->stream.next_in) : g->stream.avail_in;
    g->stream.next_in += skipped;
    g->stream.avail_in -= skipped;
    g->damage->entries[DAMAGE_GZIP].bytes += skipped;
}

static void
inflate_some(gunzip *g, mprof_error *failure)
{
    uInt room = g->stream.avail_out, waiting = g->stream.avail_in;
    int result = inflate(&g->stream, Z_NO_FLUSH);
    g->produced += room - g->stream.avail_out;
    g->lost = g->lost && room == g->stream.avail_out;
    if (g->lost)
        g->damage->entries[DAMAGE_GZIP].bytes += waiting - g->stream.avail_in;
    g->in_member = result == Z_OK || result == Z_BUF_ERROR;
    if (g->in_member)
        return;
    if (result == Z_MEM_ERROR)
        fail(failure, MPROF_ERROR_LIMIT, "there is no memory to inflate it");
    if (result != Z_STREAM_END && !g->lost) {
        const char *reason = g->stream.msg ? g->stream.msg : "not gzip";
        bool checksum = g_str_has_suffix(reason, "data check");
        damage_note(g->damage, DAMAGE_GZIP, g->produced, 0, "the gzip data is damaged (%s)",
                    checksum ? "wrong checksum: events before here may be wrong" : reason);
        g->lost = true;
    }
    inflateReset(&g->stream);
}

size_t
gunzip_read(gunzip *g, void *buffer, size_t size, mprof_error *failure)
{
    g->stream.next_out = buffer;
    g->stream.avail_out = (uInt)size;
    while (g->stream.avail_out == size && failure->status == MPROF_OK) {
        if (g->lost && !g->in_member)
            skip_to_possible_member(g);
        /* Inside a member, zlib can hold output back even when it has taken all the input. */
        if (g->stream.avail_in || g->in_member)
            inflate_some(g, failure);
        if (g->stream.avail_in || g->stream.avail_out < size)
            continue;
        g->stream.next_in = g->input;
        g->stream.avail_in = (uInt)source_read(g->source, g->input, sizeof g->input, failure);
        if (!g->stream.avail_in)
            break;
    }
    return size - g->stream.avail_out;
}

bool
gunzip_was_cut(const gunzip *g)
{
    return g->in_member && !g->lost;
}
