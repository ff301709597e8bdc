/* system.h for Windows. */
#include "tools/system.h"

#include "lib/support/os.h"
#include "tools/terminal/terminal.h"

#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* How long an interrupted command may take to unwind. One that waits for a pipe never does. */
enum { UNWIND_MS = 1000 };

static const WORD foreground =
    FOREGROUND_RED | FOREGROUND_GREEN | FOREGROUND_BLUE | FOREGROUND_INTENSITY;

/* The console is the shell's too, and gets these back. */
static UINT code_page;
static WORD colours;

static GMutex cancelling;
static mprof_reader *cancellable;
atomic_bool interrupted;

static HANDLE
handle_of(int fd)
{
    return (HANDLE)_get_osfhandle(fd);
}

static void
restore_console(void)
{
    if (code_page)
        SetConsoleOutputCP(code_page);
    if (colours)
        SetConsoleTextAttribute(handle_of(STDOUT_FILENO), colours);
}

/* Runs on a thread of its own. Temporary files go with the process, so it waits only to spare one
 * that is just being made or named. */
static BOOL WINAPI
on_interrupt(DWORD event G_GNUC_UNUSED)
{
    g_mutex_lock(&cancelling);
    interrupted = true;
    bool unwinds = cancellable;
    if (unwinds)
        mprof_reader_cancel(cancellable);
    g_mutex_unlock(&cancelling);
    if (unwinds)
        Sleep(UNWIND_MS);
    end_if_interrupted();
    return TRUE;
}

void
system_start(int *argc, char ***argv)
{
    *argv = g_win32_get_command_line();
    *argc = (int)g_strv_length(*argv);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (GetConsoleScreenBufferInfo(handle_of(STDOUT_FILENO), &screen))
        colours = screen.wAttributes;
    if (is_terminal(STDOUT_FILENO) || is_terminal(STDERR_FILENO)) {
        code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    (void)atexit(restore_console);
}

void
watch_for_interrupts(void)
{
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

void
cancel_on_interrupt(mprof_reader *reader)
{
    g_mutex_lock(&cancelling);
    cancellable = reader;
    g_mutex_unlock(&cancelling);
}

void
end_if_interrupted(void)
{
    static const char message[] = PROGRAM ": interrupted\n";
    if (!interrupted)
        return;
    g_mutex_lock(&cancelling); /* for good: the other thread may come here too */
    restore_console();
    DWORD count;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), message, sizeof message - 1, &count, NULL);
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

/* isatty() is true for NUL too. */
bool
is_terminal(int fd)
{
    DWORD mode;
    return GetConsoleMode(handle_of(fd), &mode);
}

/* A console starts a new line as soon as its last column is filled. */
size_t
terminal_width(int fd)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(fd), &screen))
        return 80;
    return (size_t)MAX(screen.srWindow.Right - screen.srWindow.Left, 1);
}

bool
is_background_job(void)
{
    return false;
}

/* Every console has attributes, but not every one understands escape sequences. */
void
set_style(text *output, style look)
{
    WORD background = colours & (WORD)~foreground;
    const WORD styled[] = {
        [STYLE_PLAIN] = colours,
        [STYLE_BOLD] = colours | FOREGROUND_INTENSITY,
        [STYLE_FAINT] = background | FOREGROUND_INTENSITY,
        [STYLE_RED] = background | FOREGROUND_RED | FOREGROUND_INTENSITY,
    };
    text_flush(output);
    SetConsoleTextAttribute(handle_of(STDOUT_FILENO), styled[look]);
}

void
rewrite_error_line(const char *line)
{
    g_autofree char *padded = g_strdup_printf("\r%-*s\r", (int)terminal_width(STDERR_FILENO), line);
    (void)os_write_all(STDERR_FILENO, padded, strlen(padded), NULL);
}

/* cmd and PowerShell both take double quotes, which no file's name holds. */
char *
shell_word(const char *word)
{
    bool plain = *word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+-./:_\\")];
    return plain ? g_strdup(word) : g_strconcat("\"", word, "\"", NULL);
}

/* Windows drops dots and blanks at the end. */
char *
fold_file_name(const char *name)
{
    size_t length = strlen(name);
    while (length && strchr(". ", name[length - 1]))
        length--;
    return g_utf8_strdown(name, (gssize)length);
}
