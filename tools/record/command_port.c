#include "tools/record/command_port.h"

#include <errno.h>
#include <glib.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static struct sockaddr_in
address_of(in_addr_t host, uint16_t port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(host)};
}

static void
close_keeping_errno(int fd)
{
    int cause = errno;
    close(fd);
    errno = cause;
}

uint16_t
find_free_port(uint16_t wanted)
{
    /* Binds as Mono will, but never listens. */
    struct sockaddr_in address = address_of(INADDR_ANY, wanted);
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0)
        return 0;
    bool bound = bind(fd, (struct sockaddr *)&address, size) == 0 &&
                 getsockname(fd, (struct sockaddr *)&address, &size) == 0;
    close_keeping_errno(fd);
    return bound ? ntohs(address.sin_port) : 0;
}

/* What a descriptor of the port's listening socket links to, or NULL. */
static char *
listener_link(uint16_t port)
{
    /* The local address, the remote one, the state, five more columns, and the inode. */
    g_autofree char *pattern = g_strdup_printf(":%04X 0+:0000 0A(?: +\\S+){5} +(\\d+)", port);
    g_autoptr(GRegex) row = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *table = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents("/proc/net/tcp", &table, NULL, NULL) ||
        !g_regex_match(row, table, 0, &match))
        return NULL;
    return g_match_info_expand_references(match, "socket:[\\1]", NULL);
}

bool
listens_on(pid_t process, uint16_t port)
{
    g_autofree char *wanted = listener_link(port);
    g_autofree char *folder = g_strdup_printf("/proc/%jd/fd", (intmax_t)process);
    g_autoptr(GDir) descriptors = wanted ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; descriptors && (name = g_dir_read_name(descriptors));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *link = g_file_read_link(path, NULL);
        if (g_strcmp0(link, wanted) == 0)
            return true;
    }
    return false;
}

bool
request_heapshot(uint16_t port)
{
    static const char command[] = "heapshot\n";
    struct sockaddr_in address = address_of(INADDR_LOOPBACK, port);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0)
        return false;
    bool sent = connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
                send(fd, command, sizeof command - 1, MSG_NOSIGNAL) > 0;
    close_keeping_errno(fd);
    return sent;
}
