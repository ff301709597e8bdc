#include "lib/order/clock.h"

#include "lib/decode/buffer.h"
#include "lib/support/units.h"

#include <glib.h>

#define NS_IN_S INT64_C(1000000000)
#define TWO_TO_THE_64 18446744073709551616.0

enum {
    TWO_TO_THE_64_MOD_NS_IN_S = 709551616,
    USUAL_FREQUENCY = 10000000,
    FINEST_FREQUENCY = 100000000, /* a finer counter leaves too little trace in whole ns */
    MOST_CANDIDATES = 1 << 23,
    MOST_FAILED_SEARCHES = 4
};

static int64_t
reading_at(const log_clock *clock, int64_t time)
{
    return (int64_t)((uint64_t)time + clock->layout->origin);
}

/* Whether two readings lie a whole number of ticks apart, but for their rounding. */
static bool
is_on_tick(int64_t frequency, int64_t before_wrap, int64_t other, bool is_after_wrap)
{
    int64_t distance = (other % NS_IN_S - before_wrap % NS_IN_S + 2 * NS_IN_S) % NS_IN_S;
    int64_t rest = distance * frequency + 2 * frequency;
    return (rest + (is_after_wrap ? TWO_TO_THE_64_MOD_NS_IN_S : 0)) % NS_IN_S <= 4 * frequency;
}

static bool
fits_readings(const log_clock *clock, const chunk *c, int64_t frequency, int64_t before,
              int64_t after)
{
    bool fits = is_on_tick(frequency, before, after, true);
    for (size_t i = 0; fits && i < MIN(clock->reading_count, CLOCK_READINGS); i++)
        fits = is_on_tick(frequency, before, clock->readings[i], false);
    for (size_t i = 0; fits && i < MIN(c->records.count, CLOCK_READINGS); i++) {
        int64_t reading = reading_at(clock, record_time(&c->records.items[i]));
        fits = is_on_tick(frequency, before, reading, reading < 0);
    }
    return fits;
}

/* No reading lies further from 0 than half a period, which bounds the frequency. Gives the highest
 * that fits, or 0. */
static int64_t
find_frequency(log_clock *clock, const chunk *c, int64_t highest, int64_t before, int64_t after)
{
    clock->period_is_estimate = false;
    int64_t lowest = MAX(highest / 2, highest - MOST_CANDIDATES), found = 0;
    if (highest >= USUAL_FREQUENCY && highest / 2 <= USUAL_FREQUENCY &&
        fits_readings(clock, c, USUAL_FREQUENCY, before, after))
        return USUAL_FREQUENCY;
    size_t fitting = 0;
    for (int64_t frequency = highest; highest <= FINEST_FREQUENCY && frequency > lowest;
         frequency--) {
        if (fits_readings(clock, c, frequency, before, after) && !fitting++)
            found = frequency;
    }
    clock->period_is_estimate = fitting != 1;
    return found;
}

/* A wrap is a fall from near half a period to near its negative. False if nothing looks like it. */
static bool
look_for_first_wrap(log_clock *clock, chunk *c)
{
    int64_t before = MAX(reading_at(clock, clock->latest), c->before_wrap);
    int64_t after = c->before_wrap ? c->after_wrap : reading_at(clock, c->last_time);
    /* Samples and names can come so late that the clock has passed 0 since. */
    bool may_be_late =
        after >= reading_at(clock, 0) && (c->before_wrap ? !c->steps_back : c->start > c->end);
    if (before < SHORTEST_HALF_PERIOD || before > LONGEST_HALF_PERIOD ||
        after > -SHORTEST_HALF_PERIOD || after < -LONGEST_HALF_PERIOD || may_be_late ||
        clock->failed_searches == MOST_FAILED_SEARCHES)
        return false;
    buffer_decode(c, clock->layout); /* for readings that no mode of decoding changes */
    int64_t half = MAX(before, -after);
    for (const chunk *other = c; other; other = other->next)
        if (other->furthest_reading < 2 * MAX(before, -after))
            half = MAX(half, other->furthest_reading);
    int64_t highest = (int64_t)((UINT64_C(1) << 63) / (uint64_t)half);
    int64_t frequency = find_frequency(clock, c, highest, before, after);
    if (!frequency && ABS(before + after) > half / 2) {
        clock->failed_searches++;
        return true;
    }

    clock->period = frequency ? (int64_t)(TWO_TO_THE_64 / (double)frequency + 0.5) : 2 * half + 1;
    return true;
}

static int64_t
divide_rounding_up(int64_t dividend, int64_t divisor)
{
    return dividend / divisor + (dividend % divisor > 0);
}

bool
clock_confirms_place(log_clock *clock, chunk *c)
{
    if (!c->records.count)
        return true;
    bool was_decoded_again = !clock->period && look_for_first_wrap(clock, c);
    /* An estimate is the shortest period that the readings allow. */
    if (clock->period_is_estimate && c->furthest_reading < clock->period)
        clock->period = MAX(clock->period, 2 * c->furthest_reading + 1);
    int64_t period = clock->period;
    if (c->place.period != period || was_decoded_again) {
        c->place.period = period;
        return false;
    }
    if (!period)
        return true;
    /* A buffer is written soon after its last event, and comes after its thread's others. */
    int64_t missed = divide_rounding_up(clock->latest - period / 2 - c->last_time, period);
    uint32_t number = intmap_get(&clock->numbers, c->thread_id);
    if (number && c->start <= c->end) {
        int64_t earliest = clock->threads.items[number - 1].previous_end - period / 16;
        missed = MAX(missed, divide_rounding_up(earliest - c->start, period));
    }
    c->place.wraps = (int32_t)((uint32_t)c->place.wraps + (uint32_t)missed);
    clock->wraps = c->place.wraps;
    return !missed;
}

bool
clock_advance(log_clock *clock, const chunk *c)
{
    if (c->start > c->end)
        return true;
    clock->latest = MAX(clock->latest, c->end);
    clock->readings[clock->reading_count++ % CLOCK_READINGS] = reading_at(clock, c->start);
    clock->readings[clock->reading_count++ % CLOCK_READINGS] = reading_at(clock, c->end);
    uint32_t number = intmap_number(clock->budget, &clock->numbers, c->thread_id);
    if (!number ||
        (number > clock->threads.count &&
         !vector_push(clock->budget, &clock->threads, (thread_clock){c->start, c->start})))
        return intmap_put(clock->budget, &clock->numbers, c->thread_id, 0);
    thread_clock *thread = &clock->threads.items[number - 1];
    bool is_shared_id = !c->thread_id && clock->layout->profiler_threads_have_id_zero;
    if (!is_shared_id && (c->steps_back || c->start < thread->previous_end))
        damage_note(
            clock->damage, DAMAGE_TIME_STEP, c->place.offset, 0,
            "a thread's time goes back near %s (was the clock set?), so times from there "
            "on may be too short, and events out of order",
            format_time((uint64_t)MAX(c->steps_back ? c->end : thread->previous_end, 0)).text);
    bool goes_on = !c->steps_back && c->start >= thread->latest;
    *thread = (thread_clock){c->end, MAX(thread->latest, c->end)};
    /* The profiler's threads make no calls. */
    goes_on |= is_shared_id && !c->totals[MPROF_EVENT_ENTER].events;
    clock->has_stepped_back |= !goes_on;
    return goes_on;
}

void
clock_clear(log_clock *clock)
{
    intmap_clear(clock->budget, &clock->numbers);
    vector_clear(clock->budget, &clock->threads);
}
