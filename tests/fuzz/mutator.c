/* Mostly changes the events of one buffer and mends its length. A plain insertion would only get
 * the buffer dropped. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/log_writer.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

size_t
LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    size_t from = size ? seed / 4 % size : 0;
    uint8_t *header = seed % 4 ? memmem(data + from, size - from, LOG_BUFFER_MAGIC, 4) : NULL;
    size_t start = header ? (size_t)(header - data) + LOG_BUFFER_HEADER_SIZE : SIZE_MAX;
    uint32_t length = 0;
    if (start < size && size <= max_size)
        memcpy(&length, header + 4, sizeof length);
    length = GUINT32_FROM_LE(length);
    if (length == 0 || length > size - start)
        return LLVMFuzzerMutate(data, size, max_size);

    /* The rest of the log waits at the far end while this buffer changes. */
    size_t rest = size - start - length;
    memmove(data + max_size - rest, data + start + length, rest);
    size_t new_length = LLVMFuzzerMutate(data + start, length, max_size - rest - start);
    memmove(data + start + new_length, data + max_size - rest, rest);
    length = GUINT32_TO_LE((uint32_t)new_length);
    memcpy(header + 4, &length, sizeof length);
    return start + new_length + rest;
}
