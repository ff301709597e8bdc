/* The reader alone: it must keep the promises of its headers, whatever it reads. */
#include "tests/fuzz/fuzz.h"

#include <string.h>

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

static ptrdiff_t
read_piece(void *user, void *buffer, size_t size)
{
    input *rest = user;
    size = MIN(MIN(size, 1000), rest->size);
    memcpy(buffer, rest->data, size);
    *rest = (input){rest->data + size, rest->size - size};
    return (ptrdiff_t)size;
}

/* So that the sanitizer sees every borrowed byte. */
static void
touch(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        (void)((const volatile char *)bytes)[i];
}

static void
touch_text(const char *text)
{
    if (text)
        touch(text, strlen(text));
}

static void
touch_borrowed(const mprof_event *e)
{
    if (e->flags & MPROF_EVENT_HAS_BACKTRACE)
        touch(e->frames, e->count * sizeof *e->frames);
    if (e->kind == MPROF_EVENT_GC_MOVES)
        touch(e->moves, e->count * sizeof *e->moves);
    if (e->kind == MPROF_EVENT_HEAP_OBJECT)
        touch(e->references, e->count * sizeof *e->references);
    if (e->kind == MPROF_EVENT_HEAP_ROOTS)
        touch(e->roots, e->count * sizeof *e->roots);
    if (e->kind == MPROF_EVENT_JIT)
        touch_text(e->jit.name);
    if (e->kind >= MPROF_EVENT_CLASS_LOAD && e->kind <= MPROF_EVENT_VTABLE_LOAD)
        touch_text(e->metadata.name);
    if (e->kind >= MPROF_EVENT_SYMBOL && e->kind <= MPROF_EVENT_CODE_BUFFER)
        touch_text(e->code.name);
    if (e->kind == MPROF_EVENT_COUNTER_DESCRIPTIONS || e->kind == MPROF_EVENT_COUNTER_VALUES) {
        for (uint32_t i = 0; i < e->count; i++) {
            touch_text(e->counters[i].name);
            touch_text(e->counters[i].category);
            touch_text(e->counters[i].text);
        }
    }
}

typedef struct tally {
    uint64_t enters, leaves, allocations;
} tally;

static void
check_event(const mprof_event *event, bool stacks, tally *seen)
{
    g_assert_nonnull(mprof_event_kind_name(event->kind));
    touch_borrowed(event);
    seen->enters += event->kind == MPROF_EVENT_ENTER;
    seen->leaves += event->kind == MPROF_EVENT_LEAVE;
    seen->allocations += event->kind == MPROF_EVENT_ALLOCATION;
    if (stacks && event->kind == MPROF_EVENT_LEAVE)
        g_assert_cmpint(event->call.duration, >=, 0);
}

static void
check_log(const mprof_log *log, bool stacks, const tally *seen)
{
    const mprof_summary *summary = mprof_log_summary(log);
    g_assert_cmpuint(seen->allocations, ==, summary->allocations);
    g_assert_cmpuint(seen->enters, ==, stacks ? seen->leaves : summary->calls);
    g_assert_true(summary->complete || summary->damage_count > 0);
    for (uint32_t id = 1; id <= summary->methods; id++)
        g_assert_true(g_utf8_validate(mprof_log_method(log, id)->name, -1, NULL));
    for (uint32_t id = 1; id <= summary->types; id++)
        g_assert_true(g_utf8_validate(mprof_log_type(log, id)->name, -1, NULL));
    for (uint32_t id = 1; id <= summary->threads; id++)
        g_assert_cmpuint(mprof_log_thread(log, id)->number, >, 0);
    for (uint32_t id = 1; id <= summary->paths; id++)
        g_assert_cmpuint(mprof_log_path(log, id)->parent, <, id);
}

static void
check_warning(void *user G_GNUC_UNUSED, const char *message)
{
    check_message(message);
}

static mprof_status
read_all(mprof_reader *reader, bool stacks, mprof_error *error)
{
    tally seen = {0};
    mprof_batch batch;
    mprof_status status;
    mprof_reader_watch(reader, check_warning, NULL, NULL);
    while ((status = mprof_reader_next(reader, &batch, error)) == MPROF_OK) {
        g_assert_cmpuint(batch.count, >, 0);
        for (size_t i = 0; i < batch.count; i++)
            check_event(&batch.events[i], stacks, &seen);
    }
    if (status == MPROF_END)
        check_log(mprof_reader_log(reader), stacks, &seen);
    return status;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unsigned bits = choice(data, size, 1);
    bool stacks = bits & 1, piped = bits & 2;
    const char *const options[] = {MEMORY_LIMIT,
                                   "force",
                                   stacks ? "stacks" : "stacks=no",
                                   bits & 4 ? "order=time" : "order=file",
                                   bits & 8 ? "all-frames" : "all-frames=no",
                                   (bits & 0xf0) == 0xf0 ? "jobs=2" : "jobs=1",
                                   NULL};
    input rest = {data, size};
    mprof_error error = {0};
    mprof_reader *reader = piped ? mprof_reader_open_callback(read_piece, &rest, options, &error)
                                 : mprof_reader_open_memory(data, size, options, &error);
    if (!reader || read_all(reader, stacks, &error) != MPROF_END)
        check_message(error.message);
    mprof_reader_free(reader);
    return 0;
}
