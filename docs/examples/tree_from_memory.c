/* Converts a log in memory to a call tree on standard output, with a built-in format. */
#include <mprof/mprof.h>
#include <stdio.h>
#include <stdlib.h>

static bool
write_tree(mprof_reader *reader, mprof_sink *sink, mprof_error *error)
{
    mprof_registry *registry = mprof_registry_new();
    const mprof_emitter *offview = mprof_registry_find(registry, "offview");
    mprof_pipeline *pipeline = mprof_pipeline_new(NULL, error);
    bool done = pipeline && mprof_pipeline_add(pipeline, offview, sink, NULL, error) == MPROF_OK &&
                mprof_pipeline_run(pipeline, reader, error) == MPROF_OK;
    mprof_pipeline_free(pipeline);
    mprof_registry_free(registry);
    return done;
}

static bool
convert(const void *log, size_t size, mprof_error *error)
{
    mprof_reader *reader = mprof_reader_open_memory(log, size, NULL, error);
    mprof_sink *sink = reader ? mprof_sink_open_fd(1, NULL, error) : NULL;
    bool done = sink && write_tree(reader, sink, error);
    if (done)
        done = mprof_sink_close(sink, error) == MPROF_OK;
    else
        mprof_sink_discard(sink);
    mprof_reader_free(reader);
    return done;
}

/* Stands for wherever your bytes come from. They may be gzip. */
static void *
load(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

int
main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: tree_from_memory LOG\n", stderr);
        return 2;
    }
    size_t size;
    void *log = load(argv[1], &size);
    if (!log) {
        perror(argv[1]);
        return 1;
    }
    mprof_error error;
    bool done = convert(log, size, &error);
    if (!done)
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
    free(log);
    return done ? 0 : 1;
}
