/* From the internal calls and P/Invokes of mscorlib, System, System.Core and Mono.Posix, 4.8 to
 * 6.12. Tasks, slim locks, timers and Process.WaitForExit all end in one of these. An idle pool
 * thread parks in the runtime, where it has no managed frame. */
#include "lib/model/blocking_calls.h"

#include <glib.h>

/* Members stand between blanks, and without the affixes that change from version to version. */
typedef struct {
    const char *type, *members;
} native_calls;

static const native_calls BLOCKERS[] = {
    {"System.Threading.Monitor", " Enter try_enter_with_atomic_var Monitor_try_enter "
                                 "Monitor_wait "},
    {"System.Threading.Thread", " Sleep Join Yield Suspend "},
    {"System.Threading.WaitHandle", " Wait WaitOne WaitAny WaitAll SignalAndWait "},
    {"System.Threading.LowLevelLifoSemaphore", " TimedWait "},
    {"System.GC", " WaitForPendingFinalizers "},
    {"System.Diagnostics.Process", " WaitForExit WaitForInputIdle "},
    {"Microsoft.Win32.NativeMethods", " WaitForInputIdle "},
    {"System.Net.Sockets.Socket", " Accept Connect Disconnect Poll Select Receive Receive_array "
                                  "ReceiveFrom SendFile "},
    {"System.Net.Dns", " GetHostByName GetHostByAddr "},
    {"System.IO.MonoIO", " Flush Lock CopyFile "},
    {"System.IO.MemoryMappedFiles.MemoryMapImpl", " Flush "},
    {"Interop/Sys", " Poll CopyFile "},
    {"System.ConsoleDriver", " InternalKeyAvailable "},
    {"System.WindowsConsoleDriver", " ReadConsoleInput "},
    {"System.IO.Pipes.Win32Marshal", " ConnectNamedPipe WaitNamedPipe "},
    {"System.IO.Ports.SerialPortStream", " poll_serial read_serial write_serial "},
    {"System.IO.InotifyWatcher", " ReadFromFD "},
    {"System.IO.FAMWatcher", " InternalFAMNextEvent "},
    {"System.IO.KqueueMonitor", " kevent_notimeout "},
    {"Mono.Net.CFRunLoop", " CFRunLoopRunInMode "},
    {"Mono.Unix.UnixSignal", " WaitAny "},
};

/* These do next to no work, but start or wake a thread, and wait for it or lose their core to it.
 */
static const native_calls WAKERS[] = {
    {"System.Threading.Monitor", " Exit Monitor_pulse Monitor_pulse_all "},
    {"System.Threading.Thread", " Thread "},
    {"System.Threading.ThreadPool", " RequestWorkerThread NotifyWorkItemQueued "},
    {"System.Threading.NativeEventCalls", " SetEvent "},
    {"System.Threading.Mutex", " ReleaseMutex "},
    {"System.Threading.Semaphore", " ReleaseSemaphore "},
    {"System.Diagnostics.Process", " CreateProcess ShellExecuteEx "},
};

/* These can block too, but mostly just copy to or from the system's cache. */
static const native_calls COPIERS[] = {
    {"System.IO.MonoIO", " Read Write "},
    {"Interop/Sys", " Read Write "},
    {"System.Net.Sockets.Socket", " Send Send_array SendTo "},
};
static const char SYSTEM_COPIERS[] = " read readv pread preadv write writev pwrite pwritev send "
                                     "sendto sendmsg fread fgets fgetc getc ReadFile WriteFile ";

/* The system's functions, whichever class imports them. */
static const char SYSTEM_CALLS[] =
    " sleep usleep nanosleep pause wait waitpid system poll select epoll_wait kevent accept "
    "accept4 connect recv recvfrom recvmsg sendfile fsync fdatasync msync flock lockf getchar "
    "getaddrinfo sem_wait pthread_join pthread_cond_wait WaitForSingleObject "
    "WaitForMultipleObjects GetOverlappedResult ";

static bool
is_listed(const char *list, const char *member)
{
    static const char *const prefixes[] = {"sys_", "syscall_"};
    static const char *const suffixes[] = {"_internal", "_Internal", "_icall", "Internal"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        member += g_str_has_prefix(member, prefixes[i]) ? strlen(prefixes[i]) : 0;
    size_t length = strlen(member);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(member, suffixes[i]))
            length = MIN(length, strlen(member) - strlen(suffixes[i]));
    g_autofree char *word = g_strdup_printf(" %.*s ", (int)length, member);
    return strstr(list, word) != NULL;
}

static bool
is_among(const mprof_method *method, const native_calls *calls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(method->type_name, calls[i].type) == 0 &&
            is_listed(calls[i].members, method->member))
            return true;
    return false;
}

bool
method_awaits_initializer(const mprof_method *method)
{
    return strcmp(method->member, "__icall_wrapper_mono_generic_class_init") == 0;
}

bool
method_awaits_lock(const mprof_method *method)
{
    return (method->flags & MPROF_METHOD_WAITS) &&
           (strstr(method->member, "monitor_enter") || strstr(method->member, "try_enter") ||
            g_str_equal(method->member, "Enter"));
}

bool
method_blocks_if_slow(const mprof_method *method)
{
    return strcmp(method->wrapper, "managed-to-native") == 0 &&
           (method_awaits_initializer(method) || is_among(method, WAKERS, G_N_ELEMENTS(WAKERS)));
}

static bool
is_copier(const mprof_method *method)
{
    return is_among(method, COPIERS, G_N_ELEMENTS(COPIERS)) ||
           is_listed(SYSTEM_COPIERS, method->member);
}

bool
method_mostly_copies(const mprof_method *method)
{
    return (method->flags & MPROF_METHOD_WAITS) && is_copier(method);
}

bool
method_blocks(const mprof_method *method, const char *function)
{
    /* A thread stops at the checkpoint while it is suspended, as during Environment.Exit. */
    if (function)
        return (strstr(function, "monitor_enter") && !g_str_has_suffix(function, "_fast")) ||
               strstr(function, "interruption_checkpoint");
    /* Mono 4.8 precompiles the wrapper of Monitor_wait, and logs only its caller. */
    if (strcmp(method->wrapper, "managed-to-native") != 0)
        return strcmp(method->member, "ObjWait") == 0 &&
               strcmp(method->type_name, "System.Threading.Monitor") == 0;
    return is_among(method, BLOCKERS, G_N_ELEMENTS(BLOCKERS)) ||
           is_listed(SYSTEM_CALLS, method->member) || is_copier(method);
}
