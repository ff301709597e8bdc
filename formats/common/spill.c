#include "formats/common/spill.h"

#include "lib/support/os.h"

#include <errno.h>

/* A block is the number of the block below it, and then this many calls. */
enum { BLOCK_CALLS = 1024, BLOCK_BYTES = sizeof(uint64_t) + BLOCK_CALLS * sizeof(timed_call) };

static bool
seek_block(spill_file *file, uint64_t number)
{
    int fd = file->stream ? -1 : os_create_scratch();
    if (fd >= 0)
        file->stream = fdopen(fd, "w+b");
    return file->stream && fseeko(file->stream, (off_t)(number - 1) * BLOCK_BYTES, SEEK_SET) == 0;
}

static bool
write_top(spill_file *file, spill_stack *stack)
{
    if (!seek_block(file, ++file->block_count) ||
        fwrite(&stack->block_below, sizeof stack->block_below, 1, file->stream) != 1 ||
        fwrite(stack->top.items, sizeof(timed_call), BLOCK_CALLS, file->stream) != BLOCK_CALLS)
        return false;
    stack->block_below = file->block_count;
    stack->top.count = 0;
    return true;
}

static bool
read_top(spill_file *file, spill_stack *stack)
{
    stack->top.count = BLOCK_CALLS;
    return seek_block(file, stack->block_below) &&
           fread(&stack->block_below, sizeof stack->block_below, 1, file->stream) == 1 &&
           fread(stack->top.items, sizeof(timed_call), BLOCK_CALLS, file->stream) == BLOCK_CALLS;
}

void
spill_push(spill_file *file, spill_stack *stack, timed_call call)
{
    if (file->failure)
        return;
    if (stack->top.count == BLOCK_CALLS && !write_top(file, stack))
        file->failure = errno ? errno : EIO;
    else if (!vector_push(file->memory, &stack->top, call))
        file->failure = ENOMEM;
}

bool
spill_pop(spill_file *file, spill_stack *stack, timed_call *call)
{
    if (!file->failure && !stack->top.count && stack->block_below && !read_top(file, stack))
        file->failure = errno ? errno : EIO;
    if (file->failure || !stack->top.count)
        return false;
    *call = stack->top.items[--stack->top.count];
    return true;
}

void
spill_stack_clear(const spill_file *file, spill_stack *stack)
{
    vector_clear(file->memory, &stack->top);
    stack->block_below = 0;
}

void
spill_file_close(spill_file *file)
{
    if (file->stream)
        (void)fclose(file->stream);
    *file = (spill_file){0};
}
