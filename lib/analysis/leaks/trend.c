/* Shots are unevenly spaced, so spans are compared by time, and not by their number of shots. */
#include "lib/analysis/leaks/trend.h"

#include <glib.h>

enum {
    NOISE_DIVISOR = 50,   /* a change of less than this part of the growth is flat */
    CREEP_DIVISOR = 1000, /* but not if it goes on, and adds more than this part */
    LEVEL_DIVISOR = 5,    /* a level takes this part of the growth's time and allocations */
    TOOTH_DIVISOR = 10    /* a sawtooth climbs if it gains this part of a tooth's height */
};

typedef struct {
    const trend_point *at;
    uint32_t last;
    int64_t noise;
    bool by_doubling;
} series;

/* The falls, each of which ends in a trough. */
typedef struct {
    uint32_t count, last_trough;
    int64_t height;
    bool climb;     /* each trough is above the one before */
    double longest; /* from one trough to the next */
} teeth;

static double
span(const series *s, uint32_t from, uint32_t to)
{
    return (double)s->at[to].time - (double)s->at[from].time;
}

static bool
outlasts(double time, double other)
{
    return time > 1.5 * other;
}

static int64_t
lowest(const series *s, uint32_t from, uint32_t to)
{
    int64_t bytes = s->at[from].bytes;
    while (from++ < to)
        bytes = MIN(bytes, s->at[from].bytes);
    return bytes;
}

static int64_t
highest(const series *s, uint32_t from, uint32_t to)
{
    int64_t bytes = s->at[from].bytes;
    while (from++ < to)
        bytes = MAX(bytes, s->at[from].bytes);
    return bytes;
}

static uint32_t
first_to_reach(const series *s, uint32_t from, int64_t bytes)
{
    while (from < s->last && s->at[from].bytes < bytes - s->noise)
        from++;
    return from;
}

/* Whether being flat from that point on is evidence enough. */
static trend
level_from(const series *s, uint32_t since)
{
    double flat = span(s, since, s->last);
    double growing = span(s, 0, since);
    if (s->last - since < 2 || flat * LEVEL_DIVISOR < growing ||
        (s->by_doubling && !outlasts(flat, growing)))
        return (trend){TREND_FLAT_BRIEFLY, since};
    uint64_t before = s->at[since].allocations - s->at[0].allocations;
    uint64_t after = s->at[s->last].allocations - s->at[since].allocations;
    return (trend){after < before / LEVEL_DIVISOR ? TREND_FLAT_WHILE_IDLE : TREND_LEVELLED, since};
}

/* A slow leak on top of a large step. */
static bool
creeps(const series *s, uint32_t since)
{
    for (uint32_t i = since; i < s->last; i++)
        if (s->at[i + 1].bytes < s->at[i].bytes)
            return false;
    int64_t middle = s->at[since + (s->last - since) / 2].bytes;
    return middle > s->at[since].bytes &&
           s->at[s->last].bytes - middle > s->noise * NOISE_DIVISOR / CREEP_DIVISOR;
}

/* For points that do not fall after `from`. */
static trend
trend_of_ramp(const series *s, uint32_t from)
{
    uint32_t since = first_to_reach(s, from, s->at[s->last].bytes);
    uint32_t rises = 0;
    double longest_pause = 0;
    double first_pause = 0;
    for (uint32_t i = from + 1, risen = from; i <= since; i++) {
        if (s->at[i].bytes <= s->at[risen].bytes + s->noise && i < since)
            continue;
        double pause = i - risen > 1 ? span(s, risen, i) : 0;
        if (rises++)
            longest_pause = MAX(longest_pause, pause);
        else
            first_pause = pause;
        risen = i;
    }
    trend level = level_from(s, since);
    double flat = span(s, since, s->last);
    if (creeps(s, since))
        return (trend){TREND_GROWING, 0};
    if (rises > 1 && (s->last - since < 2 || !outlasts(flat, longest_pause)))
        return (trend){TREND_GROWING, 0};
    if (since == s->last)
        return (trend){TREND_TOO_FEW_SHOTS, 0};
    /* One step may be the first of several bursts. */
    if (rises == 1 && flat < first_pause)
        return (trend){TREND_FLAT_BRIEFLY, since};
    /* Unlike a sawtooth, a flat line does not itself show that the program was at work. */
    if (level.kind == TREND_LEVELLED && !s->at[s->last].allocations)
        level.kind = TREND_FLAT_PERHAPS_IDLE;
    return level;
}

/* The end of the next fall, or 0. */
static uint32_t
next_trough(const series *s, uint32_t from)
{
    for (uint32_t i = from + 1, top = from; i <= s->last; i++) {
        if (s->at[i].bytes >= s->at[i - 1].bytes)
            top = i;
        else if (s->at[top].bytes - s->at[i].bytes > s->noise &&
                 (i == s->last || s->at[i + 1].bytes >= s->at[i].bytes))
            return i;
    }
    return 0;
}

static teeth
find_teeth(const series *s)
{
    teeth t = {.climb = true};
    for (uint32_t trough; (trough = next_trough(s, t.last_trough)); t.last_trough = trough) {
        int64_t height = highest(s, t.last_trough, trough) - s->at[trough].bytes;
        t.height = t.count++ ? MIN(t.height, height) : height;
        t.climb &= s->at[trough].bytes > s->at[t.last_trough].bytes + s->noise;
        t.longest = MAX(t.longest, span(s, t.last_trough, trough));
    }
    return t;
}

/* A leak lifts both the troughs and the peaks. The first tooth may hold a cache's filling, so it
 * is compared only where there is no other. */
static trend
trend_of_sawtooth(const series *s, const teeth *t)
{
    uint32_t first = next_trough(s, 0);
    uint32_t start = t->count > 1 ? first : 0;
    uint32_t later = first;
    for (uint32_t i = 0; i < t->count / 2; i++)
        later = next_trough(s, later);
    int64_t margin = MAX(s->noise, t->height / TOOTH_DIVISOR);
    int64_t floor = lowest(s, later, s->last);
    bool troughs_rise = floor > lowest(s, start, later - 1) + margin;
    uint32_t middle = t->count > 1 ? first + (s->last - first) / 2 : first;
    bool peaks_rise = highest(s, middle, s->last) > highest(s, start, middle) + margin;
    if (troughs_rise && peaks_rise)
        return (trend){TREND_GROWING, 0};
    bool breaks_out = s->at[s->last].bytes > highest(s, 0, t->last_trough) + t->height;
    bool is_ripple = t->count == 1 && t->height < (floor - s->at[0].bytes) / TOOTH_DIVISOR;
    if (breaks_out || (troughs_rise && t->climb && !is_ripple))
        return (trend){TREND_TOO_FEW_SHOTS, 0};
    return level_from(s, first_to_reach(s, 0, MAX(floor, highest(s, 0, first))));
}

trend
trend_of(const trend_point *points, uint32_t count, bool by_doubling)
{
    series s = {points, count - 1, 0, by_doubling};
    s.noise = (points[s.last].bytes - lowest(&s, 0, s.last)) / NOISE_DIVISOR;
    teeth t = find_teeth(&s);
    uint32_t from = t.last_trough;
    bool has_settled =
        s.last - from >= 2 && highest(&s, from, s.last) <= points[from].bytes + s.noise;
    if (!t.count || (t.count == 1 && has_settled) || outlasts(span(&s, from, s.last), t.longest))
        return trend_of_ramp(&s, from);
    return trend_of_sawtooth(&s, &t);
}
