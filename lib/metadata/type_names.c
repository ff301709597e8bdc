#include "lib/metadata/type_names.h"

const primitive primitives[ELEMENT_COUNT] = {
    [0x01] = {"void", "System.Void", 0},
    {"bool", "System.Boolean", 1},
    {"char", "System.Char", 2},
    {"sbyte", "System.SByte", 1},
    {"byte", "System.Byte", 1},
    {"int16", "System.Int16", 2},
    {"uint16", "System.UInt16", 2},
    {"int", "System.Int32", 4},
    {"uint", "System.UInt32", 4},
    {"long", "System.Int64", 8},
    {"ulong", "System.UInt64", 8},
    {"single", "System.Single", 4},
    {"double", "System.Double", 8},
    [ELEMENT_STRING] = {"string", "System.String", POINTER_SIZED},
    [0x16] = {"typedbyref", "System.TypedReference", 0},
    [ELEMENT_INTPTR] = {"intptr", "System.IntPtr", POINTER_SIZED},
    {"uintptr", "System.UIntPtr", POINTER_SIZED},
    [ELEMENT_OBJECT] = {"object", "System.Object", POINTER_SIZED},
};

static uint64_t
mix(uint64_t hash, uint32_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

uint64_t
name_key(uint32_t seed, slice name)
{
    uint64_t hash = mix(UINT64_MAX, seed);
    for (size_t i = 0; i < name.length; i++)
        hash = mix(hash, (uint8_t)name.at[i]);
    return hash;
}

uint64_t
class_name_key(uint32_t arity, slice name)
{
    uint64_t hash = mix(UINT64_MAX, arity);
    bool is_cut = false;
    for (size_t i = 0; i < name.length; i++) {
        uint8_t c = (uint8_t)name.at[i];
        is_cut = c == '`' || (is_cut && c != '/');
        if (!is_cut)
            hash = mix(hash, c == '/' ? '.' : c);
    }
    return hash;
}

bool
append_type_name(GString *out, const tables *t, uint32_t index, uint32_t *scope)
{
    bool is_defined = (index & 3) == TAG_TYPE_DEF;
    size_t start = out->len;
    uint32_t row = index >> 2;
    while ((index & 3) <= TAG_TYPE_REF && out->len - start < MAX_STRING) {
        const char *name = tables_string(t, is_defined ? TYPE_DEF_NAME : TYPE_REF_NAME, row);
        const char *space =
            tables_string(t, is_defined ? TYPE_DEF_NAMESPACE : TYPE_REF_NAMESPACE, row);
        if (!*name)
            break;
        g_string_insert(out, (gssize)start, name);
        if (*space)
            g_string_insert(g_string_insert_c(out, (gssize)start, '.'), (gssize)start, space);

        uint32_t outer = is_defined ? 0 : tables_cell(t, TYPE_REF_SCOPE, row);
        if (is_defined)
            row = tables_cell(t, NESTED_CLASS_ENCLOSING, tables_find(t, NESTED_CLASS_NESTED, row));
        else
            row = (outer & 3) == SCOPE_TYPE_REF ? outer >> 2 : 0;
        if (scope)
            *scope = outer;
        if (!row)
            return true;
        g_string_insert_c(out, (gssize)start, '/');
    }
    return false;
}

static int
nesting(char c)
{
    return (c == '<' || c == '[') - (c == '>' || c == ']');
}

void
split_arguments(slice *name, type_arguments *arguments)
{
    arguments->count = 0;
    if (!name->length || name->at[name->length - 1] != '>')
        return;
    size_t open = name->length - 1;
    for (int depth = -1; depth && open;)
        depth += nesting(name->at[--open]);
    if (!open || name->at[open - 1] == '.' || name->at[open - 1] == '/')
        return;

    uint32_t count = 0;
    int depth = 0;
    for (size_t start = open + 1, i = start; i < name->length; i++) {
        depth += nesting(name->at[i]);
        if (depth < 0 || (!depth && name->at[i] == ',')) {
            if (count == MAX_ARGUMENTS)
                return;
            start += name->at[start] == ' ';
            arguments->items[count++] = (slice){name->at + start, i - start};
            start = i + 1;
        }
    }
    arguments->count = count;
    name->length = open;
}

uint32_t
read_element(span *signature)
{
    for (int modifiers = 0; modifiers < 16; modifiers++) {
        uint32_t element = span_number(signature, 1);
        if (element != ELEMENT_REQUIRED_MODIFIER && element != ELEMENT_OPTIONAL_MODIFIER)
            return element < ELEMENT_COUNT ? element : 0;
        span_compressed(signature);
    }
    return 0;
}

uint32_t
read_array_shape(span *signature)
{
    enum { MAX_RANK = 32 };
    uint32_t rank = span_compressed(signature);
    for (int list = 0; list < 2; list++) { /* sizes, then lower bounds */
        uint32_t count = span_compressed(signature);
        if (rank > MAX_RANK || count > rank)
            *signature = FAILED_SPAN;
        while (count-- && !signature->failed)
            span_compressed(signature);
    }
    return signature->failed ? 0 : rank;
}
