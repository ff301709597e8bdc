/* Ranks the suspects, and words the findings. */
#include "lib/analysis/analyses.h"
#include "lib/analysis/leaks/chosen_types.h"
#include "lib/analysis/leaks/origins.h"
#include "lib/analysis/leaks/verdicts.h"
#include "lib/support/options.h"
#include "lib/support/presets.h"
#include "lib/support/units.h"
#include "lib/view/names.h"

enum { SUSPECTS_ON_SCREEN = 4, RETAINERS_ON_SCREEN = 6 };
/* A suspect with less than this part of all the growth is a minor one. */
enum { MINOR_DIVISOR = 20 };
/* More than any part of the class library was seen to take for setting itself up. */
enum { SET_UP_BYTES = 32000 };
/* Growth of less than that, and than this part of what the suspect retains, is slight. */
enum { SLIGHT_DIVISOR = 1000 };

/* How many rows of each kind go under a suspect. */
typedef struct {
    size_t paths, companions, sites, stacks;
} detail;

static const detail brief_detail = {1, 0, 1, 0};
static const detail usual_detail = {3, 3, 3, 2};
static const detail every_detail = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};

#define MORE_SHOTS                                                                                 \
    "record with mlpd2clrprof record --for leaks, or call GC.Collect() after each round of work"

typedef struct {
    table *table;
    const growth *growth;
    uint64_t bytes_gained;   /* by all suspects that have not levelled off */
    uint64_t levelled_bytes; /* gained by those that have */
    uint64_t slight_bytes;   /* gained by those that are left out as slight */
    size_t levelled_count;   /* they end the order */
    uint64_t set_up_bytes;   /* gained by those that are cleared as the framework's set-up */
    VECTOR(uint32_t) order;
    const char *fields_note;
    causes causes;
    holders holders;
    origins origins;
} report;

static bool
is_minor(const report *r, const suspect *s)
{
    return s->bytes_gained < r->bytes_gained / MINOR_DIVISOR;
}

/* The first use of the console, say, fills dozens of statics, once. */
static bool
is_set_up(const growth *g, const suspect *s)
{
    const type_history *type = &g->types[s->type];
    bool goes_on =
        s->objects_gained ? type->rises > 1 && s->objects_gained >= type->rises : type->swells > 1;
    return g->shot_count > 1 && !s->of_program && !goes_on && s->bytes_gained < SET_UP_BYTES;
}

static bool
is_slight(const growth *g, const suspect *s)
{
    return g->shot_count > 1 &&
           s->bytes_gained < MIN(s->retained.bytes / SLIGHT_DIVISOR, SET_UP_BYTES);
}

static bool
has_levelled(const suspect *s)
{
    return s->trend.kind == TREND_LEVELLED;
}

static int
compare_suspects(const void *left, const void *right, void *user)
{
    const report *r = user;
    const suspect *one = &r->growth->suspects.items[*(const uint32_t *)left];
    const suspect *other = &r->growth->suspects.items[*(const uint32_t *)right];
    if (has_levelled(one) != has_levelled(other))
        return has_levelled(one) - has_levelled(other);
    if (is_minor(r, one) != is_minor(r, other))
        return is_minor(r, one) - is_minor(r, other);
    if (one->retained.bytes != other->retained.bytes)
        return COMPARE(other->retained.bytes, one->retained.bytes);
    return g_strcmp0(type_label(r->growth->log, one->type),
                     type_label(r->growth->log, other->type));
}

static bool
rank_suspects(report *r)
{
    for (uint32_t i = 1; i < r->growth->suspects.count; i++) {
        const suspect *s = &r->growth->suspects.items[i];
        if (is_set_up(r->growth, s)) {
            r->set_up_bytes += s->bytes_gained;
            continue;
        }
        *(has_levelled(s) ? &r->levelled_bytes : &r->bytes_gained) += s->bytes_gained;
        if (is_slight(r->growth, s)) {
            r->slight_bytes += s->bytes_gained;
            continue;
        }
        r->levelled_count += has_levelled(s);
        if (!vector_push(table_budget(r->table), &r->order, i))
            return false;
    }
    vector_sort(&r->order, compare_suspects, r);
    return true;
}

/* Only whole types are counted in the shots between the first and the last. */
static void
add_growth(const report *r, const suspect *s)
{
    const type_history *type = &r->growth->types[s->type];
    uint32_t intervals = r->growth->shot_count - 1;
    uint32_t growing = s->objects_gained ? type->rises : type->swells;
    bool is_steady =
        s->objects_gained && type->least == type->most && s->objects_gained == type->most * growing;

    g_autoptr(GString) text = g_string_new("larger, but no more of them,");
    uint64_t gained = is_steady ? type->most : s->objects_gained;
    if (gained)
        g_string_printf(text, "+%s object%s", format_count(gained).text, gained == 1 ? "" : "s");
    if (intervals == 1)
        g_string_append(text, " in the only interval");
    else if (!is_steady)
        g_string_append_printf(text, " over %u intervals; %s in %u of them", intervals,
                               is_whole_type(r->growth, s) ? "grew" : "the type grew", growing);
    else if (growing == 1)
        g_string_append_printf(text, " in 1 of %u intervals", intervals);
    else
        g_string_append_printf(text, " in each of %u intervals", growing);
    if (is_steady && growing > 1 && growing < intervals)
        g_string_append_printf(text, ", and flat in %u", intervals - growing);
    table_row(r->table, "growth", 1, "%s", text->str);
    table_number(r->table, COLUMN_INTERVALS, intervals);
    table_number(r->table, COLUMN_GROWING_INTERVALS, growing);
    if (is_steady)
        table_number(r->table, COLUMN_GROWTH_PER_INTERVAL, type->most);
}

static void
add_suspect(const report *r, uint32_t number, bool in_full)
{
    const growth *g = r->growth;
    const suspect *s = &g->suspects.items[number];
    bool grows = g->shot_count > 1;
    if (has_levelled(s))
        table_row(r->table, "levelled", 0, "Levelled off: %s", type_label(g->log, s->type));
    else
        table_row(r->table, grows ? "suspect" : "retainer", 0, "%s", type_label(g->log, s->type));
    table_text(r->table, COLUMN_TYPE, known_type_name(g->log, s->type));
    table_number(r->table, COLUMN_OBJECTS, s->alive.objects);
    table_number(r->table, COLUMN_BYTES, s->alive.bytes);
    table_number(r->table, COLUMN_RETAINED_BYTES, s->retained.bytes);
    table_number(r->table, COLUMN_TYPE_RETAINED_BYTES, g->types[s->type].retained.bytes);
    table_number(r->table, COLUMN_GROWTH_OBJECTS, s->objects_gained);
    table_number(r->table, COLUMN_GROWTH_BYTES, s->bytes_gained);
    if (grows)
        add_verdict(r->table, g, s);
    if (grows && (in_full || !has_levelled(s)))
        add_growth(r, s);

    const detail *d = grows && !is_minor(r, s) && !has_levelled(s) ? &usual_detail : &brief_detail;
    if (in_full)
        d = &every_detail;
    holders_add_paths(&r->holders, number, d->paths);
    origins_add_rows(&r->origins, number, d->sites, d->stacks);
    holders_add_companions(&r->holders, number, d->companions);
}

static void
add_detail_columns(table *t)
{
    table_columns(t, (column_id[]){COLUMN_TYPE, COLUMN_TYPE_RETAINED_BYTES, COLUMN_ROOT_KIND,
                                   COLUMN_HOLDER, COLUMN_PATH, COLUMN_FIELDS, COLUMN_METHOD,
                                   COLUMN_HANDLES, COLUMN_NONE});
}

static void
add_heading(table *t, const growth *g)
{
    table_columns(t, (column_id[]){COLUMN_OBJECTS, COLUMN_RETAINED_BYTES, COLUMN_NONE});
    if (g->shot_count == 1) {
        table_title(t, "Largest retainers in heap shot %u, of %s", g->last_number,
                    format_bytes(g->last.bytes).text);
    } else {
        table_title(t, "Types that grow from heap shot %u (%s) to %u (%s)", g->first_number,
                    format_bytes(g->first.bytes).text, g->last_number,
                    format_bytes(g->last.bytes).text);
        table_columns(t, (column_id[]){COLUMN_GROWTH_BYTES, COLUMN_GROWTH_OBJECTS, COLUMN_INTERVALS,
                                       COLUMN_GROWING_INTERVALS, COLUMN_GROWTH_PER_INTERVAL,
                                       COLUMN_VERDICT, COLUMN_GROWTH_BYTES_PER_SECOND,
                                       COLUMN_LEVELLED_SHOT, COLUMN_LEVELLED_NS, COLUMN_NONE});
    }
    table_column(t, COLUMN_BYTES, MPROF_COLUMN_DETAIL);
    add_detail_columns(t);
    table_columns(t, (column_id[]){COLUMN_STACK, COLUMN_ALLOCATED, COLUMN_SURVIVORS,
                                   COLUMN_SURVIVAL, COLUMN_NONE});
}

static const mprof_heapshot_totals *
last_shot(const growth *g)
{
    return &mprof_log_summary(g->log)->heapshots[g->last_number - 1];
}

/* The one that follows the last usable shot in the time window, or NULL. */
static const mprof_heapshot_totals *
unused_shot(const growth *g)
{
    bool has_next = g->last_number < mprof_log_summary(g->log)->heapshot_count;
    return has_next && last_shot(g)[1].in_window ? last_shot(g) + 1 : NULL;
}

/* The heap at shutdown says nothing about what is gone, but it does show that more came. */
static uint64_t
unexplained_growth(const growth *g)
{
    const mprof_heapshot_totals *unused = unused_shot(g);
    uint64_t before = last_shot(g)->bytes;
    return unused && unused->bytes > before + SET_UP_BYTES ? unused->bytes - before : 0;
}

static void
note_shutdown(const report *r)
{
    const growth *g = r->growth;
    if (last_shot(g)->at_shutdown)
        table_note(r->table, "This heap shot was taken at shutdown, when what Main held may be "
                             "gone. There is no other to use.");
    else if (unexplained_growth(g))
        table_note(r->table,
                   "Heap shot %u is left out, as it was taken at shutdown. By then the heap had "
                   "grown by another %s.",
                   g->last_number + 1, format_bytes(unexplained_growth(g)).text);
    else if (unused_shot(g) && g->shot_count == 1)
        table_note(r->table, "Heap shot %u is left out, as it was taken at shutdown.",
                   g->last_number + 1);
}

/* A program can drop all that it holds, and then collect once more. */
static void
note_release(const report *r)
{
    const growth *g = r->growth;
    if (g->released_bytes < MAX(r->bytes_gained, SET_UP_BYTES))
        return;
    const mprof_heapshot_totals *last = last_shot(g);
    table_note(r->table,
               "%s grew by %s that was freed only before the last heap shot. To leave that shot "
               "out, use --to %" G_GINT64_FORMAT "ms.",
               type_label(g->log, g->released_type), format_bytes(g->released_bytes).text,
               (last[-1].time / 2 + last->time / 2) / 1000000);
}

static bool
lacks_survivors(const report *r)
{
    for (size_t i = 0; i < r->order.count; i++)
        if (survivors_are_unknown(r->growth, &r->growth->suspects.items[r->order.items[i]]))
            return true;
    return false;
}

static void
note_roots(const report *r)
{
    const growth *g = r->growth;
    if (g->unrooted.objects == g->last.objects)
        table_note(r->table, "The heap shot has no roots, so holders are unknown. Record with "
                             "heapshot or gcroot among the options.");
    else if (g->unrooted.objects)
        table_note(r->table, "No logged root reaches %s of the %s objects (%s).",
                   format_count(g->unrooted.objects).text, format_count(g->last.objects).text,
                   format_bytes(g->unrooted.bytes).text);
}

static void
note_paths(const report *r)
{
    if (r->growth->chains.approximate)
        table_note(r->table, "The heap has too many different paths to keep apart, so a path may "
                             "be that of another object of the same type, under the same root.");
    if (mprof_log_summary(r->growth->log)->data_version < 15)
        table_note(r->table, "Mono names the class of a static only from about 5.12 on.");
}

static void
add_notes(const report *r)
{
    const growth *g = r->growth;
    const mprof_summary *summary = mprof_log_summary(g->log);
    note_shutdown(r);
    if (g->shot_count == 1)
        table_note(r->table, "It takes two heap shots to see what grows: " MORE_SHOTS ".");
    else if (!r->order.count)
        table_note(r->table, "No suspect grows from the first heap shot to the last.");
    else if (r->order.count == r->levelled_count)
        table_note(r->table, "No suspect is still growing.");
    if (r->slight_bytes)
        table_note(r->table,
                   "Left out: %s added to types that retain over a thousand times as much.",
                   format_bytes(r->slight_bytes).text);
    if (r->set_up_bytes)
        table_note(r->table, "Left out: %s that the framework added in small, single steps.",
                   format_bytes(r->set_up_bytes).text);
    note_release(r);
    note_roots(r);
    if (!r->order.count)
        return;
    note_paths(r);
    if (!summary->allocations)
        table_note(r->table, "To see where the objects were made, record with heapshot,alloc.");
    else if (lacks_survivors(r))
        table_note(r->table, "To see which allocations survive, record with gcmove as well.");
}

static mprof_status
check_threshold(const report *r, const request *asked, mprof_error *error)
{
    bool over = r->bytes_gained > asked->threshold;
    uint64_t later = unexplained_growth(r->growth);
    if (!over && later > asked->threshold - r->bytes_gained)
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "fail-over cannot judge the %s that the heap grew by between its last "
                          "usable shot and shutdown; " MORE_SHOTS,
                          format_bytes(later).text);
    if (!over && mprof_log_summary(r->growth->log)->clean_shutdown < 0 &&
        r->growth->released_bytes > asked->threshold - r->bytes_gained)
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "the last heap shot lacks %s that grew before it, and this log does not "
                          "say whether it was taken at shutdown; leave it out with --to",
                          format_bytes(r->growth->released_bytes).text);
    if (over)
        table_pass_threshold(r->table);
    table_note(r->table, "%s the threshold of %s: all suspects together grew by %s.",
               over ? "Over" : "Within", asked->fail_over, format_bytes(r->bytes_gained).text);
    if (r->levelled_bytes)
        table_note(r->table, "Not counted: %s of growth that has levelled off.",
                   format_bytes(r->levelled_bytes).text);
    return MPROF_OK;
}

static bool
has_shot_in_window(const mprof_summary *summary)
{
    for (size_t i = 0; i < summary->heapshot_count; i++)
        if (summary->heapshots[i].in_window)
            return true;
    return false;
}

static mprof_status
fail_with_one_shot(const growth *g, mprof_error *error)
{
    const mprof_summary *summary = mprof_log_summary(g->log);
    size_t own = 0;
    for (size_t i = 0; i < summary->heapshot_count; i++)
        own += !summary->heapshots[i].at_shutdown;
    const char *why = "there is only one; " MORE_SHOTS;
    if (own > 1)
        why = "the time window leaves only one; widen it";
    else if (!own)
        why = "the log has none from before shutdown; " MORE_SHOTS;
    else if (own < summary->heapshot_count)
        why = "the log has only one from before shutdown; " MORE_SHOTS;
    return mprof_fail(error, MPROF_ERROR_NO_DATA,
                      "fail-over measures growth, which takes two heap shots, and %s", why);
}

static mprof_status
check_shots(const mprof_profile *profile, const request *asked, mprof_error *error)
{
    const growth *g = profile_growth(profile);
    if (!mprof_log_summary(profile->log)->heapshot_count)
        return mprof_fail(error, MPROF_ERROR_NO_DATA, "the log has no heap shots; record with %s",
                          how_to_record("heapshot,alloc").text);
    if (!has_shot_in_window(mprof_log_summary(profile->log)))
        return mprof_fail(error, MPROF_ERROR_NO_DATA, "no heap shot lies in the time window");
    if (!g)
        return mprof_fail(error, MPROF_ERROR_OPTION, "leaks needs a run with MPROF_NEED_LEAKS");
    if (!g->concluded && g->empty_shots)
        return mprof_fail(error, MPROF_ERROR_NO_DATA,
                          "the last heap shot lists no objects, as with the Boehm collector; "
                          "record with mlpd2clrprof record --for leaks -- --gc=sgen app.exe");
    if (!g->concluded)
        return mprof_fail(error, MPROF_ERROR_DAMAGED, "the last heap shot could not be read");
    if (asked->fail_over && g->shot_count == 1)
        return fail_with_one_shot(g, error);
    return MPROF_OK;
}

static mprof_status
list_suspects(report *r, const request *asked, mprof_error *error)
{
    if (!rank_suspects(r))
        return MPROF_OK;
    size_t limit =
        request_limit(asked, r->growth->shot_count == 1 ? RETAINERS_ON_SCREEN : SUSPECTS_ON_SCREEN);
    add_heading(r->table, r->growth);
    size_t shown = table_limit(r->table, r->order.count, limit);
    for (size_t i = 0; i < shown; i++)
        add_suspect(r, r->order.items[i], limit == 0);
    add_notes(r);
    return asked->fail_over ? check_threshold(r, asked, error) : MPROF_OK;
}

static mprof_status
list_chosen_types(const report *r, const request *asked, mprof_error *error)
{
    table_columns(r->table,
                  (column_id[]){COLUMN_OBJECTS, COLUMN_BYTES, COLUMN_RETAINED_BYTES, COLUMN_NONE});
    add_detail_columns(r->table);
    note_shutdown(r);
    note_roots(r);
    note_paths(r);
    return add_chosen_types(&r->holders, asked->type, request_limit(asked, RETAINERS_ON_SCREEN),
                            error);
}

static mprof_status
answer(table *t, const mprof_profile *profile, const request *asked, mprof_error *error)
{
    mprof_status status = check_shots(profile, asked, error);
    if (status != MPROF_OK)
        return status;
    report r = {.table = t, .growth = profile_growth(profile)};
    bool ok = holders_collect(&r.holders, r.growth, &r.causes, t, &r.fields_note);
    if (origins_collect(&r.origins, profile, r.growth, t) && ok &&
        causes_collect(&r.causes, r.growth, t))
        status =
            asked->type ? list_chosen_types(&r, asked, error) : list_suspects(&r, asked, error);
    if (r.fields_note)
        table_note(t, "%s", r.fields_note);
    causes_clear(&r.causes);
    holders_clear(&r.holders);
    origins_clear(&r.origins);
    vector_clear(table_budget(t), &r.order);
    return status;
}

static mprof_status
configure(request *asked, const char *const *options, mprof_error *error)
{
    asked->needs = MPROF_NEED_LEAKS | MPROF_NEED_TYPED_COSTS;
    asked->type = options_get(options, "type");
    if (asked->type && asked->fail_over)
        return mprof_fail(error, MPROF_ERROR_OPTION,
                          "--fail-over judges all suspects, so it does not go with --type");
    if (asked->fail_over && !parse_bytes(asked->fail_over, &asked->threshold))
        return refuse_option(options, "fail-over", "a size such as 10MB", error);
    return MPROF_OK;
}

const analysis leaks_analysis = {
    "leaks", {"fail-over", "limit", "type"}, configure, &growth_gatherer, .answer = answer};
