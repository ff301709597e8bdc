#include "formats/clrprof/names.h"
#include "formats/clrprof/writer.h"

#include <glib.h>

#include <mprof/budget.h>

static const defined_path empty_stack = {"0\r\n", 3, 0};

void
definitions_init(definitions *d, const mprof_log *log, text *out)
{
    *d = (definitions){.log = log, .out = out, .memory = mprof_log_budget(log)};
    (void)vector_extend(d->memory, &d->stack_depths, 1);
    text_string(out, UNKNOWN_MODULE "\r\n");
}

void
definitions_clear(definitions *d)
{
    budget *b = d->memory;
    vector_clear(b, &d->modules);
    vector_clear(b, &d->types);
    vector_clear(b, &d->functions);
    vector_clear(b, &d->paths);
    vector_clear(b, &d->stack_depths);
    vector_clear(b, &d->undefined);
    trie_clear(b, &d->call_stacks);
    intmap_clear(b, &d->shapes);
    intmap_clear(b, &d->allocation_stacks);
}

static uint32_t
define_new_type(definitions *d, uint32_t type, void (*write_name)(text *, const char *))
{
    text_char(d->out, 't');
    put_number(d->out, ++d->type_count);
    text_string(d->out, " 0 "); /* whether it has a finalizer is not logged */
    write_name(d->out, mprof_log_type(d->log, type)->name);
    end_line(d->out);
    return d->type_count;
}

uint32_t
define_type(definitions *d, uint32_t type)
{
    if (!vector_extend(d->memory, &d->types, (size_t)type + 1))
        return 0;
    if (!d->types.items[type])
        d->types.items[type] = define_new_type(d, type, write_type_name);
    return d->types.items[type];
}

void
define_holder(definitions *d, uint32_t type)
{
    define_new_type(d, type, write_holder_name);
}

static uint32_t
define_module(definitions *d, uint32_t assembly)
{
    if (!assembly || !vector_extend(d->memory, &d->modules, (size_t)assembly + 1))
        return 0;
    if (!d->modules.items[assembly]) {
        /* The viewer takes a module's short name from after the last backslash. */
        g_autofree char *path =
            g_strdelimit(g_strdup(mprof_log_assembly(d->log, assembly)->path), "/", '\\');
        d->modules.items[assembly] = ++d->module_count;
        text_char(d->out, 'm');
        put_number(d->out, d->module_count);
        text_char(d->out, ' ');
        write_plain_word(d->out, path);
        text_string(d->out, " 0x0 0\r\n");
    }
    return d->modules.items[assembly];
}

static uint32_t
define_function(definitions *d, uint32_t id)
{
    if (!vector_extend(d->memory, &d->functions, (size_t)id + 1))
        return 0;
    if (!d->functions.items[id]) {
        const mprof_method *method = mprof_log_method(d->log, id);
        uint32_t module = define_module(d, method->assembly);
        d->functions.items[id] = ++d->function_count;
        text_char(d->out, 'f');
        put_number(d->out, d->function_count);
        text_char(d->out, ' ');
        write_function_name(d->out, method);
        text_string(d->out, " 0x0");
        put_number(d->out, method->code_size);
        put_number(d->out, module);
        text_string(d->out, " 0\r\n");
    }
    return d->functions.items[id];
}

/* Writes "n id flags", for a stack that shares all the frames of its base. */
static uint32_t
begin_stack(definitions *d, uint32_t base, bool of_allocation)
{
    uint32_t shared = d->stack_depths.items[base], id = (uint32_t)d->stack_depths.count;
    if (!vector_push(d->memory, &d->stack_depths, shared + !of_allocation))
        return 0;
    text_char(d->out, 'n');
    put_number(d->out, id);
    put_number(d->out, (uint64_t)shared * 4 + of_allocation);
    return id;
}

static uint32_t
define_call_stack(definitions *d, uint32_t parent, uint32_t method)
{
    /* A marker is no function, and the Call Tree would demand a call of it. */
    if (mprof_log_method(d->log, method)->flags & MPROF_METHOD_MARKER)
        return parent;
    uint32_t function = define_function(d, method);
    uint32_t id = trie_child(&d->call_stacks, parent, function);
    if (id)
        return id;
    id = begin_stack(d, parent, false);
    if (parent)
        put_number(d->out, parent);
    put_number(d->out, function);
    end_line(d->out);
    trie_add(d->memory, &d->call_stacks, parent, function, id);
    return id;
}

defined_path
ready_to_copy(uint32_t stack)
{
    char line[TEXT_NUMBER_SIZE + 2];
    char *end = format_decimal(line, stack);
    *end++ = '\r';
    *end++ = '\n';
    defined_path ready = {.stack = stack, .length = (uint8_t)MIN(end - line, 11)};
    memcpy(ready.line_end, line, ready.length);
    return ready;
}

const defined_path *
define_new_path(definitions *d, uint32_t path)
{
    if (!vector_extend(d->memory, &d->paths, (size_t)path + 1))
        return &empty_stack;
    defined_path *known = d->paths.items;
    uint32_t above = path;
    d->undefined.count = 0;
    for (; !known[above].length && mprof_log_path(d->log, above)->depth;
         above = mprof_log_path(d->log, above)->parent)
        if (!vector_push(d->memory, &d->undefined, above))
            return &empty_stack;
    if (!known[above].length)
        known[above] = empty_stack;
    while (d->undefined.count) {
        uint32_t below = d->undefined.items[--d->undefined.count];
        known[below] = ready_to_copy(
            define_call_stack(d, known[above].stack, mprof_log_path(d->log, below)->method));
        above = below;
    }
    return &known[path];
}

uint32_t
define_allocation_stack(definitions *d, uint32_t call_stack, uint32_t viewer_type, uint32_t size)
{
    uint32_t shape = intmap_number(d->memory, &d->shapes, intmap_pair(viewer_type, size));
    uint32_t id = intmap_get(&d->allocation_stacks, intmap_pair(call_stack, shape));
    if (id)
        return id;
    id = begin_stack(d, call_stack, true);
    put_number(d->out, viewer_type);
    put_number(d->out, size);
    if (call_stack)
        put_number(d->out, call_stack);
    end_line(d->out);
    intmap_put(d->memory, &d->allocation_stacks, intmap_pair(call_stack, shape), id);
    return id;
}
