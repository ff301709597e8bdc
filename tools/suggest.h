/* Guesses what a mistyped word was meant to be. */
#ifndef TOOLS_SUGGEST_H
#define TOOLS_SUGGEST_H

/* Start with the typed word alone, then offer every known one. */
typedef struct {
    const char *typed;
    const char *nearest; /* NULL if none is near enough */
    unsigned distance;
} suggestion;

void suggestion_offer(suggestion *s, const char *known);
/* " Did you mean 'PREFIXnearest'?", or "". Release it with g_free(). */
char *suggestion_sentence(const suggestion *s, const char *prefix);

#endif
