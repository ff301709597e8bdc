/* The container and the field encodings. */
#include "tests/support/log_encoding.h"

#include <string.h>

/* A buffer takes each of its bases from the first value that needs it. */
typedef struct base {
    uint64_t value;
    bool chosen;
} base;

struct log_buffer {
    GByteArray *bytes;
    uint64_t thread;
    base time_base, pointer_base, object_base, method_base;
    uint64_t time, method;
};

static void
free_buffer(void *data)
{
    log_buffer *buffer = data;
    g_byte_array_unref(buffer->bytes);
    g_free(buffer);
}

static GHashTable *
new_name_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

log_writer *
log_writer_new(unsigned version, unsigned pointer_size)
{
    log_writer *w = g_new(log_writer, 1);
    *w = (log_writer){
        .buffer_limit = 60000,
        .options = "log:calls,alloc",
        .version = version,
        .pointer_size = pointer_size,
        .file = g_byte_array_new(),
        .waiting = g_byte_array_new(),
        .buffers_by_thread = g_hash_table_new(g_int64_hash, g_int64_equal),
        .buffers = g_ptr_array_new_with_free_func(free_buffer),
        .frames = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .methods = new_name_table(),
        .types = new_name_table(),
        .images = new_name_table(),
        .next_address = 0x55000000,
    };
    log_thread(w, LOG_MAIN_THREAD);
    return w;
}

void
log_writer_free(log_writer *w)
{
    g_bytes_unref(w->finished);
    g_clear_pointer(&w->file, g_byte_array_unref);
    g_byte_array_unref(w->waiting);
    g_hash_table_unref(w->buffers_by_thread);
    g_ptr_array_unref(w->buffers);
    g_array_unref(w->frames);
    g_hash_table_unref(w->methods);
    g_hash_table_unref(w->types);
    g_hash_table_unref(w->images);
    g_free(w);
}

void
log_at(log_writer *w, int64_t time)
{
    w->now = time;
}

void
log_wait(log_writer *w, int64_t nanoseconds)
{
    w->now = (int64_t)((uint64_t)w->now + (uint64_t)nanoseconds);
}

void
log_thread(log_writer *w, uint64_t id)
{
    w->thread = id;
    w->buffer = g_hash_table_lookup(w->buffers_by_thread, &id);
    if (w->buffer)
        return;
    w->buffer = g_new(log_buffer, 1);
    *w->buffer = (log_buffer){.bytes = g_byte_array_new(), .thread = id};
    g_hash_table_insert(w->buffers_by_thread, &w->buffer->thread, w->buffer);
    g_ptr_array_add(w->buffers, w->buffer);
}

static uint64_t
read_clock(const log_writer *w)
{
    uint64_t now = (uint64_t)w->now, second = 1000000000;
    if (!w->frequency)
        return LOG_EPOCH + now;
    uint64_t ticks = now / second * w->frequency + now % second * w->frequency / second;
    return (uint64_t)((int64_t)((w->counter_start + ticks) * second) / (int64_t)w->frequency);
}

static void
append_fixed(GByteArray *bytes, uint64_t value, unsigned size)
{
    uint64_t little = GUINT64_TO_LE(value);
    g_byte_array_append(bytes, (const guint8 *)&little, size);
}

static void
append_header_text(GByteArray *bytes, const char *text)
{
    guint size = (guint)strlen(text) + 1;
    append_fixed(bytes, size, 4);
    g_byte_array_append(bytes, (const guint8 *)text, size);
}

static void
start_file(log_writer *w)
{
    if (w->file->len > 0)
        return;
    unsigned major = (unsigned)((w->version >= 13) + (w->version >= 14) + (w->version >= 16));
    static const unsigned minors[] = {4, 1, 0, 0};
    append_fixed(w->file, 0x4D505A01, 4);
    append_fixed(w->file, major, 1);
    append_fixed(w->file, minors[major], 1);
    append_fixed(w->file, w->version, 1);
    append_fixed(w->file, w->pointer_size, 1);
    append_fixed(w->file, UINT64_C(1700000000000), 8);
    if (major >= 3)
        append_fixed(w->file, LOG_EPOCH, 8);
    append_fixed(w->file, 20, 4);   /* timer overhead */
    append_fixed(w->file, 0, 4);    /* flags */
    append_fixed(w->file, 4242, 4); /* process id */
    append_fixed(w->file, 0, 2);    /* port */
    if (major == 0) {
        append_fixed(w->file, 0, 2);
        return;
    }
    append_header_text(w->file, w->options);
    const char *processor = w->pointer_size == 8 ? "x86-64" : "x86";
    append_header_text(w->file, w->newest_first ? "wasm" : processor);
    append_header_text(w->file, w->newest_first ? "wasm" : (w->frequency ? "windows" : "linux"));
}

static void
append_buffer(log_writer *w, const log_buffer *buffer)
{
    log_junk(w, LOG_BUFFER_MAGIC, 4);
    append_fixed(w->file, buffer->bytes->len, 4);
    append_fixed(w->file, buffer->time_base.value, 8);
    append_fixed(w->file, buffer->pointer_base.value, 8);
    append_fixed(w->file, buffer->object_base.value, 8);
    append_fixed(w->file, buffer->thread, 8);
    append_fixed(w->file, buffer->method_base.value, 8);
    g_byte_array_append(w->file, buffer->bytes->data, buffer->bytes->len);
}

static size_t
flush_buffer(log_writer *w, log_buffer *buffer)
{
    start_file(w);
    if (buffer->bytes->len > 0) {
        append_buffer(w, buffer);
        *buffer = (log_buffer){.bytes = g_byte_array_set_size(buffer->bytes, 0),
                               .thread = buffer->thread};
    }
    return w->file->len;
}

size_t
log_flush(log_writer *w)
{
    flush_buffer(w, w->buffer);
    g_byte_array_append(w->file, w->waiting->data, w->waiting->len);
    g_byte_array_set_size(w->waiting, 0);
    return w->file->len;
}

static void
send_full_buffer(log_writer *w)
{
    start_file(w);
    guint start = w->file->len, end = (guint)flush_buffer(w, w->buffer);
    if (w->newest_first) {
        g_byte_array_append(w->waiting, w->file->data + start, end - start);
        g_byte_array_set_size(w->file, start);
    }
}

size_t
log_flush_all(log_writer *w)
{
    for (guint i = 0; i < w->buffers->len; i++)
        flush_buffer(w, w->buffers->pdata[i]);
    return log_flush(w);
}

void
log_empty_buffer(log_writer *w)
{
    g_autoptr(GByteArray) nothing = g_byte_array_new();
    start_file(w);
    append_buffer(
        w, &(log_buffer){.bytes = nothing, .thread = w->thread, .time_base.value = read_clock(w)});
}

GBytes *
log_finish(log_writer *w)
{
    if (!w->finished) {
        log_flush_all(w);
        w->finished = g_byte_array_free_to_bytes(g_steal_pointer(&w->file));
    }
    return w->finished;
}

/* Returns whether this was the first value. */
static bool
choose(base *base, uint64_t value)
{
    if (base->chosen)
        return false;
    *base = (struct base){value, true};
    return true;
}

void
log_raw(log_writer *w, const void *bytes, size_t size)
{
    if (choose(&w->buffer->time_base, read_clock(w)))
        w->buffer->time = w->buffer->time_base.value;
    g_byte_array_append(w->buffer->bytes, bytes, (guint)size);
}

void
log_junk(log_writer *w, const void *bytes, size_t size)
{
    start_file(w);
    g_byte_array_append(w->file, bytes, (guint)size);
}

static void
begin_event(log_writer *w, unsigned code, bool timed)
{
    if (w->buffer->bytes->len >= w->buffer_limit)
        send_full_buffer(w);
    put_byte(w, code);
    if (timed) {
        uint64_t time = read_clock(w);
        put_uleb(w, time - w->buffer->time);
        w->buffer->time = time;
    }
    w->events++;
    log_wait(w, w->tick);
}

void
put_event(log_writer *w, unsigned code)
{
    begin_event(w, code, true);
}

void
put_once_timeless_event(log_writer *w, unsigned code)
{
    begin_event(w, code, w->version >= 13);
}

void
put_byte(log_writer *w, unsigned value)
{
    log_raw(w, &(uint8_t){(uint8_t)value}, 1);
}

void
put_uleb(log_writer *w, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_byte(w, (unsigned)(value & 0x7f) | 0x80);
    put_byte(w, (unsigned)value);
}

void
put_sleb(log_writer *w, int64_t value)
{
    for (; value < -0x40 || value >= 0x40; value >>= 7)
        put_byte(w, (unsigned)(value & 0x7f) | 0x80);
    put_byte(w, (unsigned)(value & 0x7f));
}

void
put_u32(log_writer *w, uint32_t value)
{
    put_uleb(w, (uint64_t)(int64_t)(int32_t)value);
}

void
put_small(log_writer *w, unsigned value)
{
    if (w->version >= 13)
        put_byte(w, value);
    else
        put_uleb(w, value);
}

void
put_double(log_writer *w, double value)
{
    union {
        double real;
        uint64_t bits;
    } number = {value};
    append_fixed(w->buffer->bytes, number.bits, 8);
}

void
put_string(log_writer *w, const char *text)
{
    log_raw(w, text, strlen(text) + 1);
}

/* A 32-bit runtime subtracts in 32 bits, so its differences wrap. */
static void
put_difference(log_writer *w, uint64_t value, uint64_t from)
{
    put_sleb(w, w->pointer_size == 4 ? (int32_t)(value - from) : (int64_t)(value - from));
}

void
put_pointer(log_writer *w, uint64_t address)
{
    choose(&w->buffer->pointer_base, address);
    put_difference(w, address, w->buffer->pointer_base.value);
}

void
put_object(log_writer *w, uint64_t address)
{
    choose(&w->buffer->object_base, address >> 3);
    put_difference(w, address >> 3, w->buffer->object_base.value);
}

void
put_method(log_writer *w, uint64_t address)
{
    if (choose(&w->buffer->method_base, address))
        w->buffer->method = address;
    put_difference(w, address, w->buffer->method);
    w->buffer->method = address;
}

void
log_frames(log_writer *w, const uint64_t *methods, size_t count)
{
    drop_backtrace(w);
    g_array_append_vals(w->frames, methods, (guint)count);
    w->has_frames = true;
}

void
drop_backtrace(log_writer *w)
{
    g_array_set_size(w->frames, 0);
    w->has_frames = false;
}

void
put_backtrace(log_writer *w)
{
    if (!w->has_frames)
        return;
    if (w->version < 13)
        put_uleb(w, 0); /* flags */
    put_uleb(w, w->frames->len);
    for (guint i = 0; i < w->frames->len; i++)
        (w->version < 13 ? put_pointer : put_method)(w, g_array_index(w->frames, uint64_t, i));
    drop_backtrace(w);
}
