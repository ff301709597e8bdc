#include "tools/command_port.h"

#include <errno.h>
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
