/* launch.h where the module that Mono loads cannot be built: on Windows and macOS. */
#include "tools/record/launch.h"
#include "tools/terminal/terminal.h"

int
find_mono(recording *r)
{
    r->spoken = DIALECT_CURRENT;
    return has_option(r->args, "mono") ? launch(r) : STATUS_DONE;
}

char *
port_advice(const recording *r G_GNUC_UNUSED)
{
    return g_strdup("Keep it behind a firewall.");
}

int
launch(recording *r)
{
    return usage_error(r->args,
                       "on this system record runs no Mono, since none could be tried with it. Get "
                       "the options with record --print, and run: mono --profile=OPTIONS app.exe.");
}
