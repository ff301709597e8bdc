/* Methods by the names that Mono's mono_method_full_name() gives them. A name is matched by
 * writing each overload's parameters with the name's own type arguments. */
#include "lib/metadata/pdb.h"
#include "lib/metadata/type_names.h"
#include "lib/support/names.h"

typedef struct {
    metadata *m;
    const tables *tables;
    type_arguments of_type, of_method;
    GString *out;
} signature_writer;

/* NOLINTBEGIN(misc-no-recursion): types nest, up to MAX_DEPTH */

static bool write_type(signature_writer *w, span *s, int depth);

static bool
write_list(signature_writer *w, span *s, uint32_t count, const char *separator, int depth)
{
    for (uint32_t i = 0; i < count; i++) {
        g_string_append(w->out, i ? separator : "");
        if (!write_type(w, s, depth + 1))
            return false;
    }
    return true;
}

static bool
write_parameters(signature_writer *w, span *s, int depth)
{
    enum { GENERIC = 0x10 };
    if (span_number(s, 1) & GENERIC)
        span_compressed(s);
    uint32_t count = span_compressed(s);
    size_t start = w->out->len;
    bool has_result = write_type(w, s, depth + 1);
    g_string_truncate(w->out, start);
    return has_result && write_list(w, s, count, ",", depth) && !s->failed;
}

static bool
write_argument(signature_writer *w, const type_arguments *arguments, uint32_t position)
{
    if (position >= arguments->count)
        return false;
    slice name = arguments->items[position];
    g_string_append_len(w->out, name.at, (gssize)name.length);
    return true;
}

static bool
write_type(signature_writer *w, span *s, int depth)
{
    GString *out = w->out;
    size_t start = out->len;
    bool may_go_on = depth < MAX_DEPTH && start < MAX_NAME && take_step(w->m), ok;
    uint32_t element = may_go_on ? read_element(s) : 0;
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        return append_type_name(out, w->tables, span_compressed(s), NULL);
    case ELEMENT_TYPE_PARAMETER:
        return write_argument(w, &w->of_type, span_compressed(s));
    case ELEMENT_METHOD_PARAMETER:
        return write_argument(w, &w->of_method, span_compressed(s));
    case ELEMENT_POINTER:
    case ELEMENT_BY_REFERENCE:
        ok = write_type(w, s, depth + 1);
        g_string_append_c(out, element == ELEMENT_POINTER ? '*' : '&');
        return ok;
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY:
        ok = write_type(w, s, depth + 1);
        g_string_append_c(out, '[');
        for (uint32_t rank = element == ELEMENT_ARRAY ? read_array_shape(s) : 1; rank > 1; rank--)
            g_string_append_c(out, ',');
        g_string_append_c(out, ']');
        return ok;
    case ELEMENT_GENERIC_INSTANCE:
        ok = write_type(w, s, depth + 1);
        g_string_append_c(out, '<');
        ok = ok && write_list(w, s, span_compressed(s), ", ", depth);
        g_string_append_c(out, '>');
        return ok;
    case ELEMENT_FUNCTION_POINTER:
        ok = write_parameters(w, s, depth);
        g_string_append(g_string_truncate(out, start), "*()");
        return ok;
    default:
        if (primitives[element].keyword)
            g_string_append(out, primitives[element].keyword);
        return primitives[element].keyword;
    }
}

/* NOLINTEND(misc-no-recursion) */

static bool
write_signature(signature_writer *w, uint32_t method)
{
    span s = tables_blob(w->tables, METHOD_DEF_SIGNATURE, method);
    g_string_append(w->out, " (");
    bool ok = write_parameters(w, &s, 0);
    g_string_append_c(w->out, ')');
    return ok;
}

static bool
index_methods(metadata *m, metadata_assembly *a)
{
    const tables *t = &a->tables;
    if (a->methods)
        return true;
    a->methods = budget_alloc(m->budget, t->table[METHOD_DEF].count + 1, sizeof *a->methods);
    bool ok = a->methods;
    for (uint32_t owner = 1, end; ok && owner <= t->table[TYPE_DEF].count; owner++) {
        for (uint32_t row = tables_members(t, TYPE_DEF_METHODS, owner, &end);
             ok && row < end && !a->methods[row].type; row++) {
            uint64_t key = name_key(owner, slice_of(tables_string(t, METHOD_DEF_NAME, row)));
            a->methods[row].type = owner;
            a->methods[row].previous_overload = intmap_get(&a->by_method_name, key);
            ok = intmap_put(m->budget, &a->by_method_name, key, row);
        }
    }
    if (!ok) /* a part of the overloads would hide that a name is ambiguous */
        intmap_clear(m->budget, &a->by_method_name);
    return a->methods;
}

static void
describe(metadata *m, metadata_assembly *a, uint32_t row, metadata_method *method)
{
    *method = (metadata_method){
        .assembly = a, .number = row, .has_body = tables_cell(&a->tables, METHOD_DEF_ADDRESS, row)};
    pdb_locate(m, method);
}

/* Newer runtimes print custom modifiers, and older ones do not. */
static void
remove_modifiers(char *name)
{
    char *out = name;
    for (const char *in = name; *in;) {
        bool is_modifier = !strncmp(in, " modreq(", 8) || !strncmp(in, " modopt(", 8);
        if (is_modifier) {
            in += strcspn(in, ")");
            in += *in != 0;
        } else {
            *out++ = *in++;
        }
    }
    *out = 0;
}

typedef struct {
    slice type, method;
    const char *signature;
} method_name;

static bool
split_name(const char *name, signature_writer *w, method_name *parts)
{
    name_parts p = name_split(name);
    if (p.wrapper.start || !p.type.start || !p.parameters.start)
        return false;
    *parts = (method_name){{p.type.start, (size_t)(p.type.end - p.type.start)},
                           {p.member.start, (size_t)(p.member.end - p.member.start)},
                           p.member.end};
    split_arguments(&parts->type, &w->of_type);
    split_arguments(&parts->method, &w->of_method);
    for (size_t i = 0; i < ELEMENT_COUNT; i++)
        if (slice_is(parts->type, primitives[i].keyword))
            parts->type = slice_of(primitives[i].class_name);
    return true;
}

/* The one overload that fits, 0 or AMBIGUOUS. */
static uint32_t
match(signature_writer *w, metadata_assembly *a, const method_name *name)
{
    uint32_t owner = intmap_get(&a->by_full_name, name_key(0, name->type)), found = 0;
    if (!owner)
        return 0;
    if (owner == AMBIGUOUS || !index_methods(w->m, a))
        return AMBIGUOUS;
    w->tables = &a->tables;
    for (uint32_t row = intmap_get(&a->by_method_name, name_key(owner, name->method)); row;
         row = a->methods[row].previous_overload) {
        uint32_t arity;
        tables_parameters(&a->tables, METHOD_DEF, row, &arity);
        g_string_truncate(w->out, 0);
        if (!take_step(w->m) || (arity == w->of_method.count && !write_signature(w, row)))
            return AMBIGUOUS;
        if (!strcmp(w->out->str, name->signature))
            found = found ? AMBIGUOUS : row;
    }
    return found;
}

bool
metadata_find_method(metadata *m, metadata_assembly *a, const char *name, metadata_method *method)
{
    *method = (metadata_method){0};
    if (strlen(name) > MAX_NAME || (!a && m->is_incomplete))
        return false;
    allow_question(m);
    g_autofree char *plain = g_strdup(name);
    remove_modifiers(plain);
    g_autoptr(GString) out = g_string_new(NULL);
    signature_writer w = {.m = m, .out = out};
    method_name parts;
    if (!split_name(plain, &w, &parts))
        return false;

    metadata_assembly *home = NULL;
    uint32_t found = 0;
    for (size_t i = 0; i < (a ? 1 : m->assemblies.count); i++) {
        metadata_assembly *candidate = a ? a : m->assemblies.items[i];
        uint32_t row = match(&w, candidate, &parts);
        if (row == AMBIGUOUS || (row && found))
            return false;
        if (row) {
            home = candidate;
            found = row;
        }
    }
    if (home)
        describe(m, home, found, method);
    return home;
}

uint32_t
metadata_method_count(const metadata_assembly *a)
{
    return a->tables.table[METHOD_DEF].count;
}

static bool
write_own_parameters(signature_writer *w, table_id owner, uint32_t row, type_arguments *arguments)
{
    uint32_t first = tables_parameters(w->tables, owner, row, &arguments->count);
    if (arguments->count > MAX_ARGUMENTS)
        return false;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const char *name = tables_string(w->tables, GENERIC_PARAM_NAME, first + i);
        arguments->items[i] = slice_of(name);
        g_string_append_printf(w->out, "%s%s%s", i ? ", " : "<", name,
                               i + 1 == arguments->count ? ">" : "");
    }
    return true;
}

char *
metadata_list_method(metadata *m, metadata_assembly *a, uint32_t number, metadata_method *method)
{
    *method = (metadata_method){0};
    if (!number || number > metadata_method_count(a) || !index_methods(m, a))
        return NULL;
    allow_question(m);
    describe(m, a, number, method);

    g_autoptr(GString) out = g_string_new(NULL);
    signature_writer w = {.m = m, .tables = &a->tables, .out = out};
    uint32_t owner = a->methods[number].type;
    if (!append_type_name(out, w.tables, owner << 2, NULL))
        return NULL;
    for (size_t i = 0; i < ELEMENT_COUNT; i++)
        if (!g_strcmp0(out->str, primitives[i].class_name))
            g_string_assign(out, primitives[i].keyword);
    if (!write_own_parameters(&w, TYPE_DEF, owner, &w.of_type))
        return NULL;
    g_string_append_printf(out, ":%s", tables_string(w.tables, METHOD_DEF_NAME, number));
    bool ok =
        write_own_parameters(&w, METHOD_DEF, number, &w.of_method) && write_signature(&w, number);
    return ok ? g_strdup(out->str) : NULL;
}
