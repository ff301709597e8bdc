/* Writes a changed copy of a log to standard output, for the Python tests. */
#include "tests/model/corrupt.h"
#include "tests/model/reencode.h"
#include "tests/support/real_logs.h"

int
main(int argc, char **argv)
{
    if (argc != 4) {
        g_printerr("usage: rewrite_log LOG version N\n       rewrite_log LOG corrupt SEED\n");
        return 2;
    }
    guint32 number = (guint32)g_ascii_strtoull(argv[3], NULL, 10);
    g_autoptr(GBytes) log = read_log_file(argv[1]);
    g_autoptr(GBytes) copy =
        g_str_equal(argv[2], "version") ? reencode(log, number) : corrupt(log, number, NULL);
    return print_bytes(copy) ? 0 : 1;
}
