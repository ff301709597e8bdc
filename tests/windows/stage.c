/* Runs a command among things that only a Windows program can set up, and passes its status on.
 *
 *   stage console COLUMNS COMMAND...  In a new console. Prints its rows, with {N} where a cell's
 *                                     attribute changes, and last its code page and attribute.
 *   stage hold FILE COMMAND...        While the file is open, as in a viewer.
 *   stage pipe FILE COMMAND...        With the file arriving through a pipe of Windows's own. */
#include <glib.h>
#include <stdio.h>
#include <windows.h>

enum { ROWS = 300, OEM_CODE_PAGE = 437, GREY_ON_BLACK = 7 };

static SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};

static HANDLE
start(char **words, HANDLE input, HANDLE output, HANDLE errors)
{
    g_autofree char *joined = g_strjoinv("\" \"", words);
    g_autofree char *quoted = g_strconcat("\"", joined, "\"", NULL);
    g_autofree wchar_t *line = g_utf8_to_utf16(quoted, -1, NULL, NULL, NULL);
    STARTUPINFOW streams = {sizeof streams, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = input,
                            .hStdOutput = output, .hStdError = errors};
    PROCESS_INFORMATION child;
    g_assert_true(CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &streams, &child));
    return child.hProcess;
}

static int
finish(HANDLE process)
{
    DWORD status;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    return (int)status;
}

static HANDLE
open_file(const char *path, DWORD access, DWORD sharing)
{
    HANDLE file = CreateFileA(path, access, sharing, &inherited, OPEN_EXISTING, 0, NULL);
    g_assert_true(file != INVALID_HANDLE_VALUE);
    return file;
}

static void
append_row(GString *text, HANDLE screen, SHORT row, SHORT columns)
{
    g_autofree CHAR_INFO *cells = g_new0(CHAR_INFO, (size_t)columns);
    SMALL_RECT area = {0, row, (SHORT)(columns - 1), row};
    g_assert_true(ReadConsoleOutputW(screen, cells, (COORD){columns, 1}, (COORD){0, 0}, &area));
    while (columns && cells[columns - 1].Char.UnicodeChar == ' ')
        columns--;
    for (SHORT i = 0; i < columns; i++) {
        if (cells[i].Attributes != (i ? cells[i - 1].Attributes : GREY_ON_BLACK))
            g_string_append_printf(text, "{%d}", cells[i].Attributes);
        g_string_append_unichar(text, cells[i].Char.UnicodeChar);
    }
    g_string_append_c(text, '\n');
}

static int
in_console(SHORT columns, char **words)
{
    HANDLE self = GetCurrentProcess(), ours;
    DuplicateHandle(self, GetStdHandle(STD_OUTPUT_HANDLE), self, &ours, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    const DWORD access = GENERIC_READ | GENERIC_WRITE, sharing = FILE_SHARE_READ | FILE_SHARE_WRITE;
    HANDLE screen = open_file("CONOUT$", access, sharing);
    SetConsoleWindowInfo(screen, TRUE, &(SMALL_RECT){0, 0, 9, 9});
    g_assert_true(SetConsoleScreenBufferSize(screen, (COORD){columns, ROWS}));
    g_assert_true(SetConsoleWindowInfo(screen, TRUE, &(SMALL_RECT){0, 0, (SHORT)(columns - 1), 9}));
    SetConsoleOutputCP(OEM_CODE_PAGE);
    SetConsoleTextAttribute(screen, GREY_ON_BLACK);
    int status = finish(start(words, open_file("CONIN$", access, sharing), screen, screen));

    CONSOLE_SCREEN_BUFFER_INFO state;
    GetConsoleScreenBufferInfo(screen, &state);
    g_autoptr(GString) text = g_string_new(NULL);
    for (SHORT row = 0; row < state.dwCursorPosition.Y; row++)
        append_row(text, screen, row, columns);
    g_string_append_printf(text, "%u %d\n", GetConsoleOutputCP(), state.wAttributes);
    DWORD count;
    WriteFile(ours, text->str, (DWORD)text->len, &count, NULL);
    return status;
}

/* AllocConsole() would open a window, so a copy of this program is started with a hidden one. */
static int
with_hidden_console(void)
{
    g_setenv("STAGE_HAS_CONSOLE", "yes", TRUE);
    STARTUPINFOW streams = {sizeof streams, .dwFlags = STARTF_USESTDHANDLES,
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION copy;
    g_assert_true(CreateProcessW(NULL, GetCommandLineW(), NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL,
                                 NULL, &streams, &copy));
    return finish(copy.hProcess);
}

int
main(void)
{
    g_auto(GStrv) words = g_win32_get_command_line();
    g_assert_cmpuint(g_strv_length(words), >, 3);
    if (g_str_equal(words[1], "console"))
        return g_getenv("STAGE_HAS_CONSOLE")
                   ? in_console((SHORT)g_ascii_strtoll(words[2], NULL, 10), words + 3)
                   : with_hidden_console();

    HANDLE file = open_file(words[2], GENERIC_READ, FILE_SHARE_READ), from, to;
    g_assert_true(CreatePipe(&from, &to, NULL, 0));
    SetHandleInformation(from, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    HANDLE process =
        start(words + 3, from, GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE));
    CloseHandle(from);
    char block[4000];
    DWORD count;
    while (g_str_equal(words[1], "pipe") && ReadFile(file, block, sizeof block, &count, NULL) &&
           count && WriteFile(to, block, count, &count, NULL))
        continue;
    CloseHandle(to);
    return finish(process);
}
