#include "tools/record/module/imports.h"

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

typedef struct {
    const char *name;
    uintptr_t base;
    const ElfW(Dyn) * dynamic;
} loaded_library;

/* ELF gives addresses as integers. */
static void *
at(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static int
match_library(struct dl_phdr_info *info, size_t size, void *wanted)
{
    (void)size;
    loaded_library *library = wanted;
    if (strncmp(basename(info->dlpi_name), library->name, strlen(library->name)) != 0)
        return 0;
    library->base = info->dlpi_addr;
    for (int i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            library->dynamic = at(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
    return library->dynamic != NULL;
}

bool
library_is_loaded(const char *library)
{
    return dl_iterate_phdr(match_library, &(loaded_library){.name = library});
}

static uintptr_t
dynamic_value(const loaded_library *library, int tag)
{
    for (const ElfW(Dyn) *entry = library->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* Some loaders have added the base already, and some have not. */
static const void *
dynamic_table(const loaded_library *library, int tag)
{
    uintptr_t address = dynamic_value(library, tag);
    return at(address < library->base ? library->base + address : address);
}

static bool
overwrite(uintptr_t slot, any_function replacement)
{
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect(at(slot - slot % page_size), page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    *(any_function *)at(slot) = replacement;
    return true;
}

bool
redirect_import(const char *name, const char *function, any_function replacement)
{
    loaded_library library = {.name = name};
    if (!dl_iterate_phdr(match_library, &library))
        return false;
    bool addends = dynamic_value(&library, DT_RELA) != 0;
    size_t stride = addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    /* A library built with -fno-plt has its imports among the plain relocations. */
    const struct {
        int start, size;
    } tables[] = {{DT_JMPREL, DT_PLTRELSZ},
                  {addends ? DT_RELA : DT_REL, addends ? DT_RELASZ : DT_RELSZ}};
    const ElfW(Sym) *symbols = dynamic_table(&library, DT_SYMTAB);
    const char *names = dynamic_table(&library, DT_STRTAB);
    bool redirected = false;
    for (size_t t = 0; t < sizeof tables / sizeof *tables; t++) {
        const char *table = dynamic_table(&library, tables[t].start);
        size_t size = dynamic_value(&library, tables[t].size);
        for (size_t offset = 0; offset < size; offset += stride) {
            const ElfW(Rel) *relocation = (const void *)(table + offset);
            if (strcmp(names + symbols[SYMBOL_INDEX(relocation->r_info)].st_name, function) == 0)
                redirected |= overwrite(library.base + relocation->r_offset, replacement);
        }
    }
    return redirected;
}
