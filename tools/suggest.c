#include "tools/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

static bool
same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* The letters to add, drop, change or swap to turn one word into the other. */
static unsigned
edit_distance(const char *a, unsigned a_length, const char *b, unsigned b_length)
{
    unsigned edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (unsigned i = 0; i <= a_length; i++) {
        for (unsigned j = 0; j <= b_length; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            unsigned least = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            least = MIN(least, edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    }
    return edits[a_length][b_length];
}

void
suggestion_offer(suggestion *s, const char *known)
{
    size_t typed_length = strlen(s->typed), known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD)
        return;
    unsigned distance =
        edit_distance(s->typed, (unsigned)typed_length, known, (unsigned)known_length);
    size_t shared = MIN(typed_length, known_length);
    /* A word that was begun rightly wins over one that is a few slips away. */
    bool begun = shared >= 3 && g_ascii_strncasecmp(s->typed, known, shared) == 0;
    /* A single letter is one slip away from too much. */
    bool near = begun || (typed_length > 1 && distance <= (typed_length > 4 ? 2U : 1U));
    distance = begun ? distance : LONGEST_WORD + distance;
    if (near && (!s->nearest || distance < s->distance)) {
        s->nearest = known;
        s->distance = distance;
    }
}

char *
suggestion_sentence(const suggestion *s, const char *prefix)
{
    return s->nearest ? g_strdup_printf(" Did you mean '%s%s'?", prefix, s->nearest) : g_strdup("");
}
