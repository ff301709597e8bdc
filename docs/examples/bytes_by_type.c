/* Pulls a log's events, and prints the bytes allocated by type, the most first. */
#include <inttypes.h>
#include <mprof/mprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    uint64_t bytes;
} total;

static int
most_first(const void *left, const void *right)
{
    const total *a = left, *b = right;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return strcmp(a->name, b->name);
}

static mprof_status
print_totals(mprof_reader *reader, mprof_error *error)
{
    mprof_batch batch;
    mprof_status status = mprof_reader_next(reader, &batch, error);

    /* In time order, every type is known by the first batch. Type 0 is "unknown". */
    const mprof_log *log = mprof_reader_log(reader);
    uint32_t count = mprof_log_summary(log)->types + 1;
    total *totals = calloc(count, sizeof *totals);
    if (!totals)
        return mprof_fail(error, MPROF_ERROR_LIMIT, "out of memory");
    for (uint32_t type = 0; type < count; type++)
        totals[type].name = mprof_log_type(log, type)->name;

    for (; status == MPROF_OK; status = mprof_reader_next(reader, &batch, error))
        for (const mprof_event *e = batch.events; e < batch.events + batch.count; e++)
            if (e->kind == MPROF_EVENT_ALLOCATION)
                totals[e->allocation.type].bytes += e->allocation.size;

    qsort(totals, count, sizeof *totals, most_first);
    for (uint32_t i = 0; status == MPROF_END && i < count && totals[i].bytes; i++)
        printf("%12" PRIu64 "  %s\n", totals[i].bytes, totals[i].name);
    free(totals);
    return status;
}

int
main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: bytes_by_type LOG\n", stderr);
        return 2;
    }
    const char *options[] = {"order=time", NULL};
    mprof_error error;
    mprof_reader *reader = mprof_reader_open(argv[1], options, &error);
    bool done = reader && print_totals(reader, &error) == MPROF_END;
    if (!done)
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
    mprof_reader_free(reader);
    return done ? 0 : 1;
}
