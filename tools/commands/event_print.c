#include "tools/commands/event_print.h"

#include "lib/support/escape.h"
#include "lib/support/json.h"
#include "tools/commands/event_fields.h"
#include "tools/terminal/terminal.h"

#include <math.h>

typedef struct {
    const mprof_log *names;
    bool as_json;
    json j; /* the event's own level is depth 1 in both forms */
} printer;

static void
print_key(printer *p, const char *key)
{
    if (p->as_json || p->j.depth > 1) {
        json_key(&p->j, key);
        return;
    }
    text_char(output(), ' ');
    text_string(output(), key);
    text_char(output(), '=');
}

static void
open_list(printer *p, const char *key)
{
    print_key(p, key);
    p->j.has_members = false;
    json_open(&p->j, NULL, '[');
}

static void
print_address(const printer *p, uint64_t address)
{
    /* A JSON number is not sure to hold 64 bits. */
    text_string(output(), p->as_json ? "\"" : "");
    text_hex(output(), address);
    text_string(output(), p->as_json ? "\"" : "");
}

static void
print_u32(uint32_t value, const char *const *names)
{
    if (names && value < g_strv_length((char **)names) && *names[value])
        text_json_string(output(), names[value]);
    else
        text_decimal(output(), value);
}

static void
print_double(double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    text_string(output(), isfinite(value) ? g_ascii_dtostr(digits, sizeof digits, value) : "null");
}

static void
print_value(const printer *p, const field *f, const void *value)
{
    switch (f->type) {
    case FIELD_U32:
    case FIELD_GENERATION:
    case FIELD_ROOT_KIND:
        print_u32(*(const uint32_t *)value, f->names);
        break;
    case FIELD_U64:
        text_decimal(output(), *(const uint64_t *)value);
        break;
    case FIELD_I64:
        text_signed(output(), *(const int64_t *)value);
        break;
    case FIELD_DOUBLE:
        print_double(*(const double *)value);
        break;
    case FIELD_ADDRESS:
        print_address(p, *(const uint64_t *)value);
        break;
    case FIELD_TEXT:
        text_json_string(output(), *(const char *const *)value);
        break;
    case FIELD_METHOD:
        text_json_string(output(), mprof_log_method(p->names, *(const uint32_t *)value)->name);
        break;
    case FIELD_TYPE:
        text_json_string(output(), mprof_log_type(p->names, *(const uint32_t *)value)->name);
        break;
    }
}

static void
print_fields(printer *p, const field *fields, const void *record)
{
    for (const field *f = fields; f && f->key; f++) {
        const void *value = (const char *)record + f->offset;
        if ((f->type == FIELD_TEXT && !*(const char *const *)value) ||
            (f->type == FIELD_ROOT_KIND && *(const uint32_t *)value == MPROF_ROOT_UNKNOWN) ||
            (f->type == FIELD_GENERATION && *(const int32_t *)value < 0))
            continue;
        print_key(p, f->key);
        print_value(p, f, value);
    }
}

static void
print_frames(printer *p, const mprof_event *event)
{
    if (!event->count && !(event->flags & MPROF_EVENT_HAS_BACKTRACE))
        return;
    open_list(p, "frames");
    for (uint32_t i = 0; i < event->count; i++)
        json_text(&p->j, NULL, mprof_log_method(p->names, event->frames[i])->name);
    json_close(&p->j, ']');
}

static void
print_named_fields(printer *p, const mprof_event *event)
{
    for (uint32_t i = 0; i < event->count; i++) {
        print_key(p, event->fields[i].key);
        if (event->fields[i].text)
            text_json_string(output(), event->fields[i].text);
        else
            text_decimal(output(), event->fields[i].number);
    }
}

static void
print_records(printer *p, const mprof_event *event, const event_layout *layout)
{
    /* Every kind's list is at one place in the event. */
    const char *records = (const char *)event->moves;
    open_list(p, layout->list_key);
    for (size_t i = 0; i < event->count; i++) {
        json_open(&p->j, NULL, '{');
        print_fields(p, layout->record_fields, records + i * layout->record_size);
        json_close(&p->j, '}');
    }
    json_close(&p->j, ']');
}

static void
print_head(printer *p, const mprof_event *event)
{
    uint32_t thread = mprof_log_thread(p->names, event->thread)->number;
    if (p->as_json) {
        json_open(&p->j, NULL, '{');
        json_signed(&p->j, "time_ns", event->time);
        json_count(&p->j, "thread", thread);
        json_text(&p->j, "kind", mprof_event_kind_name(event->kind));
        return;
    }
    text_signed(output(), event->time);
    text_char(output(), ' ');
    text_decimal(output(), thread);
    text_char(output(), ' ');
    text_string(output(), mprof_event_kind_name(event->kind));
    p->j.depth = 1;
}

void
print_event(const mprof_event *event, const mprof_log *names, bool as_json)
{
    printer p = {.names = names, .as_json = as_json, .j.out = output()};
    const event_layout *layout = event_layout_of(event->kind);
    print_head(&p, event);
    print_fields(&p, layout->fields, event);
    if (layout->list == LIST_FRAMES)
        print_frames(&p, event);
    else if (layout->list == LIST_NAMED_FIELDS)
        print_named_fields(&p, event);
    else if (layout->list == LIST_RECORDS)
        print_records(&p, event, layout);
    if (as_json)
        json_close(&p.j, '}');
    else
        text_char(output(), '\n');
}
