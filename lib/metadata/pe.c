#include "lib/metadata/pe.h"

enum { SECTION_SIZE = 40, DEBUG_ENTRY_SIZE = 28 };
enum { DEBUG_DIRECTORY = 6, CLI_DIRECTORY = 14 };
enum { DEBUG_CODEVIEW = 2, DEBUG_EMBEDDED_PDB = 17 };

/* The bytes that an entry's virtual address and size stand for. */
static span
follow(span file, span sections, span entry)
{
    uint32_t address = span_number(&entry, 4), size = span_number(&entry, 4);
    while (sections.left) {
        span section = span_take(&sections, SECTION_SIZE);
        uint32_t start = span_number_at(section, 12, 4), stored = span_number_at(section, 16, 4);
        if (address >= start && address - start < stored)
            return span_part(file, (uint64_t)span_number_at(section, 20, 4) + address - start,
                             size);
    }
    return FAILED_SPAN;
}

static void
read_debug_directory(pe_file *pe, span file, span entries)
{
    for (span entry; (entry = span_take(&entries, DEBUG_ENTRY_SIZE)).at;) {
        uint32_t kind = span_number_at(entry, 12, 4);
        span data = span_part(file, span_number_at(entry, 24, 4), span_number_at(entry, 16, 4));
        if (kind == DEBUG_EMBEDDED_PDB && span_starts_with(data, "MPDB", 4))
            pe->embedded_pdb = span_from(data, 4);
        if (kind == DEBUG_CODEVIEW && span_starts_with(data, "RSDS", 4) && data.left >= 20) {
            /* A GUID, and the entry's time stamp. */
            memcpy(pe->pdb_id, data.at + 4, 16);
            memcpy(pe->pdb_id + 16, entry.at + 4, 4);
            pe->has_pdb_id = true;
        }
    }
}

bool
pe_read(pe_file *pe, span file)
{
    *pe = (pe_file){0};
    span header = span_from(file, span_number_at(file, 0x3c, 4));
    if (!span_starts_with(file, "MZ", 2) || !span_starts_with(header, "PE\0\0", 4))
        return false;
    span optional = span_part(header, 24, span_number_at(header, 20, 2));
    span sections = span_part(header, 24 + optional.left,
                              (uint64_t)span_number_at(header, 6, 2) * SECTION_SIZE);
    bool is_64_bit = span_number_at(optional, 0, 2) == 0x20b;
    span directories = span_from(optional, is_64_bit ? 112 : 96);

    span cli = follow(file, sections, span_from(directories, CLI_DIRECTORY * 8));
    pe->metadata = follow(file, sections, span_from(cli, 8));
    read_debug_directory(pe, file,
                         follow(file, sections, span_from(directories, DEBUG_DIRECTORY * 8)));
    return !pe->metadata.failed;
}
