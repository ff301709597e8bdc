/* Prints the log of a simulated collector, and on standard error its last live objects, their
 * bytes, and its minor and major collections. Usage: simulate SEED */
#include "tests/heap/collector.h"
#include "tests/support/real_logs.h"

#include <inttypes.h>

int
main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    g_autoptr(collector) c = collector_run((guint32)g_ascii_strtoull(argv[1], NULL, 10));
    uint64_t bytes = 0;
    unsigned majors = 0;
    for (size_t i = 0; i < c->objects->len; i++)
        bytes += g_array_index(c->objects, simulated_object, i).size;
    for (size_t i = 0; i < c->pauses->len; i++)
        majors += g_array_index(c->pauses, simulated_pause, i).major;
    g_printerr("%u %" PRIu64 " %u %u\n", c->objects->len, bytes, c->pauses->len - majors, majors);
    return !print_bytes(log_finish(c->writer));
}
