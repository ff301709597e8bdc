/* Walks the last usable heap shot: prints each object, and the objects that it refers to. */
#include <inttypes.h>
#include <mprof/mprof.h>
#include <stdio.h>

static const char *
lacks_heapshots(const mprof_summary *summary)
{
    return summary->heapshot_count ? NULL : "heapshot";
}

/* The very last one is often Mono's at shutdown, when what Main() held is gone. */
static size_t
last_usable(const mprof_summary *summary)
{
    size_t number = summary->heapshot_count;
    while (number && !summary->heapshots[number - 1].usable)
        number--;
    return number;
}

static mprof_status
walk_if_last(mprof_job *job, const mprof_pause *pause)
{
    /* With MPROF_NEED_HEAP, the summary is complete before the first pause. */
    const mprof_shot *shot = pause->shot;
    if (!shot || shot->number != last_usable(mprof_log_summary(job->log)))
        return MPROF_OK;

    for (uint32_t i = 0; i < shot->object_count; i++) {
        const mprof_shot_object *object = &shot->objects[i];
        printf("#%" PRIu32 "\t%s\t%" PRIu32 " bytes\t", i,
               mprof_log_type(job->log, object->type)->name, object->size);
        for (uint32_t r = object[0].first_reference; r < object[1].first_reference; r++)
            printf(" -> #%" PRIu32, shot->references[r].target);
        putchar('\n');
    }
    for (uint32_t i = 0; i < shot->root_count; i++)
        printf("root\t%s\t#%" PRIu32 "\n", mprof_root_kind_name(shot->roots[i].kind),
               shot->roots[i].object);
    return MPROF_OK;
}

/* An emitter needs no registry, and no sink. */
static const mprof_emitter walker = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "walker",
    .needs = MPROF_NEED_HEAP,
    .lacks = lacks_heapshots,
    .pause = walk_if_last,
};

int
main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: last_heapshot LOG\n", stderr);
        return 2;
    }
    mprof_error error;
    mprof_reader *reader = mprof_reader_open(argv[1], NULL, &error);
    mprof_pipeline *pipeline = reader ? mprof_pipeline_new(NULL, &error) : NULL;
    bool done = pipeline && mprof_pipeline_add(pipeline, &walker, NULL, NULL, &error) == MPROF_OK &&
                mprof_pipeline_run(pipeline, reader, &error) == MPROF_OK;
    if (!done)
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
    mprof_pipeline_free(pipeline);
    mprof_reader_free(reader);
    return done ? 0 : 1;
}
