#include "tools/terminal/terminal.h"

#include "lib/support/escape.h"
#include "lib/support/os.h"

#include <errno.h>
#include <unistd.h>

enum { PROGRESS_DELAY_US = 500000, PROGRESS_INTERVAL_US = 100000, PROGRESS_CELLS = 24 };

static text standard_output;
static int output_errno;
static bool quiet;
static struct {
    gint64 began, drawn;
    bool visible;
} progress;

static bool
is_capable_terminal(int fd)
{
    return is_terminal(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static size_t
character_width(gunichar c)
{
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

static void
drain_to_standard_output(void *target G_GNUC_UNUSED, const void *bytes, size_t size)
{
    if (!output_errno && !os_write_all(STDOUT_FILENO, bytes, size, &interrupted))
        output_errno = errno;
}

text *
output(void)
{
    if (!standard_output.drain)
        text_init(&standard_output, drain_to_standard_output, NULL);
    return &standard_output;
}

bool
output_failed(void)
{
    return output_errno != 0;
}

int
output_finish(int status)
{
    text_flush(output());
    if (!output_errno)
        return status;
    if (output_errno == EPIPE)
        return STATUS_FAILED;
    return complain(STATUS_FAILED, "cannot write to standard output: %s", g_strerror(output_errno));
}

size_t
output_width(void)
{
    return is_terminal(STDOUT_FILENO) ? terminal_width(STDOUT_FILENO) : 0;
}

void
output_styled(style look, const char *escaped)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool is_styled =
        look != STYLE_PLAIN && !(no_colour && *no_colour) && is_capable_terminal(STDOUT_FILENO);
    if (is_styled)
        set_style(output(), look);
    text_string(output(), escaped);
    if (is_styled)
        set_style(output(), STYLE_PLAIN);
}

void
output_wrapped(style look, const char *paragraph, size_t indent, size_t width)
{
    output_hanging(look, paragraph, indent, indent, width);
}

void
output_hanging(style look, const char *paragraph, size_t column, size_t indent, size_t width)
{
    g_autofree char *escaped = escape_line(paragraph);
    g_auto(GStrv) words = g_strsplit(escaped, " ", -1);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        bool breaks = word > words && width && column + 1 + display_width(*word) > width;
        if (word > words && !breaks) {
            g_string_append_c(lines, ' ');
            column++;
        }
        /* A word that is longer than a line is broken too. */
        for (const char *at = *word; *at; at = g_utf8_next_char(at), breaks = false) {
            gunichar c = g_utf8_get_char(at);
            if (breaks || (width && column > indent && column + character_width(c) > width)) {
                g_string_append_printf(lines, "\n%*s", (int)indent, "");
                column = indent;
            }
            g_string_append_unichar(lines, c);
            column += character_width(c);
        }
    }
    output_styled(look, lines->str);
    text_char(output(), '\n');
}

size_t
display_width(const char *utf8)
{
    size_t width = 0;
    for (; *utf8; utf8 = g_utf8_next_char(utf8))
        width += character_width(g_utf8_get_char(utf8));
    return width;
}

void
set_quiet(bool on)
{
    quiet = on;
}

/* In one write, so that no character is split on its way to a console. */
G_GNUC_PRINTF(1, 2)
static void
print_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    (void)os_write_all(STDERR_FILENO, line, strlen(line), &interrupted);
}

static void
hide_progress(void)
{
    if (progress.visible)
        rewrite_error_line("");
    progress.visible = false;
}

G_GNUC_PRINTF(1, 0)
static void
print_message(const char *format, va_list values)
{
    g_autofree char *message = g_strdup_vprintf(format, values);
    g_autofree char *escaped = escape_line(message);
    hide_progress();
    text_flush(output());
    print_error(PROGRAM ": %s\n", escaped);
}

void
note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (!quiet)
        print_message(format, values);
    va_end(values);
}

void
note_command(const char *words, const char *path)
{
    g_autofree char *operand = g_strconcat(path[0] == '-' ? "./" : "", path, NULL);
    g_autofree char *word = shell_word(operand);
    g_autofree char *escaped = escape_line(word);
    if (!quiet)
        print_error("  " PROGRAM " %s %s\n", words, escaped);
}

int
complain(int status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
    return status;
}

static void
draw_progress(double done, double seconds)
{
    char bar[PROGRESS_CELLS + 1] = {0};
    for (int cell = 0; cell < PROGRESS_CELLS; cell++)
        bar[cell] = cell < done * PROGRESS_CELLS ? '#' : '-';
    int left = (int)MIN(seconds * (1 - done) / done + 1, 1e6);
    g_autofree char *line =
        g_strdup_printf("%3d%%  %d:%02d left  [%s]", (int)(done * 100), left / 60, left % 60, bar);
    line[MIN(strlen(line), terminal_width(STDERR_FILENO) - 1)] = '\0';
    rewrite_error_line(line);
}

void
show_progress(double done)
{
    gint64 now = g_get_monotonic_time();
    if (!progress.began)
        progress.began = now;
    if (quiet || done <= 0 || now - progress.began < PROGRESS_DELAY_US ||
        now - progress.drawn < PROGRESS_INTERVAL_US)
        return;
    progress.drawn = now;
    /* A job in the background would draw over the prompt. */
    if (!is_capable_terminal(STDERR_FILENO) || is_background_job())
        return;
    draw_progress(done, (double)(now - progress.began) / G_USEC_PER_SEC);
    progress.visible = true;
}

void
end_progress(void)
{
    hide_progress();
    progress.began = 0;
}

const char *
plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
