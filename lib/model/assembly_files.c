#include "lib/model/assembly_files.h"

#include "lib/model/log.h"
#include "lib/support/names.h"

void
assembly_files_clear(assembly_files *f, budget *b)
{
    for (size_t i = 0; i < f->files.count; i++)
        budget_free(b, f->files.items[i].definitions);
    vector_clear(b, &f->files);
    string_pool_clear(b, &f->texts);
    metadata_free(f->set);
    g_clear_pointer(&f->folders, g_ptr_array_unref);
    g_mutex_clear(&f->lock);
}

/* The header has the names of Mono's own configuration, in which iOS is "osx". */
static metadata_abi
abi_of(const mprof_summary *s)
{
    if (s->pointer_size != 4)
        return METADATA_64_BIT;
    bool aligns_to_4 = g_strcmp0(s->architecture, "x86") == 0 ? g_strcmp0(s->system, "windows") != 0
                                                              : g_strcmp0(s->system, "osx") == 0;
    return aligns_to_4 ? METADATA_32_BIT_ALIGN_4 : METADATA_32_BIT;
}

/* One that was loaded from memory has a made-up path, but may have a file in a folder. */
static char *
file_to_seek(const mprof_assembly *a)
{
    return g_str_has_prefix(a->module, "data-") && !strchr(a->module, '.')
               ? g_strconcat(a->name, ".dll", NULL)
               : g_strdup(a->path);
}

static void
open_files(assembly_files *f, const mprof_log *log)
{
    const assemblies *logged = &log->symbols.assemblies;
    budget *b = logged->budget;
    if (!vector_extend(b, &f->files, logged->list.count))
        return;
    g_ptr_array_add(f->folders, NULL);
    f->set = metadata_new(b, abi_of(&log->summary), (const char *const *)f->folders->pdata);
    for (size_t id = 1; f->set && id < logged->list.count; id++) {
        g_autofree char *path = file_to_seek(&logged->list.items[id]);
        assembly_file *file = &f->files.items[id];
        file->status = metadata_add(f->set, path, logged->guids.items[id], &file->found);
    }
}

assembly_files *
assembly_files_lock(const mprof_log *log)
{
    assembly_files *f = (assembly_files *)&log->files;
    if (!f->folders || !log->symbols.is_final || !log->layout->image_has_guid)
        return NULL;
    g_mutex_lock(&f->lock);
    if (!f->opened)
        open_files(f, log);
    f->opened = true;
    if (f->set)
        return f;
    g_mutex_unlock(&f->lock);
    return NULL;
}

void
assembly_files_unlock(assembly_files *f)
{
    g_mutex_unlock(&f->lock);
}

char *
assembly_files_advice(const mprof_log *log, uint32_t assembly)
{
    static const char *const faults[] = {[METADATA_OTHER_BUILD] = "is not the build that ran",
                                         [METADATA_UNREADABLE] = "cannot be read as an assembly",
                                         [METADATA_MISSING] = "was not found"};
    g_autofree char *path = file_to_seek(mprof_log_assembly(log, assembly));
    return g_strdup_printf("%s %s: give the folder of the program's assemblies with --assemblies",
                           name_of_file(path), faults[log->files.files.items[assembly].status]);
}

static const mprof_definition *
define(assembly_files *f, budget *b, uint32_t assembly, uint32_t number)
{
    assembly_file *file = &f->files.items[assembly < f->files.count ? assembly : 0];
    uint32_t count = file->found ? metadata_method_count(file->found) : 0;
    if (!number || number > count)
        return NULL;
    if (!file->definitions)
        file->definitions = budget_alloc(b, count, sizeof *file->definitions);
    mprof_definition *d = file->definitions ? &file->definitions[number - 1] : NULL;
    if (d && !d->name) {
        metadata_method method;
        char *name = metadata_list_method(f->set, file->found, number, &method);
        *d = (mprof_definition){.name = name ? string_pool_take(b, &f->texts, name)
                                             : "<unknown method>",
                                .file = method.file,
                                .line = method.line,
                                .assembly = assembly,
                                .number = number,
                                .has_body = method.has_body};
    }
    return d;
}

const mprof_definition *
mprof_log_definition(const mprof_log *log, uint32_t assembly, uint32_t number)
{
    assembly_files *f = assembly_files_lock(log);
    if (!f)
        return NULL;
    const mprof_definition *d = define(f, log->symbols.budget, assembly, number);
    assembly_files_unlock(f);
    return d;
}

static const mprof_definition *
find_definition(assembly_files *f, budget *b, const mprof_method *m)
{
    /* With several candidates, the whole set is searched. */
    metadata_assembly *home = f->files.items[m->assembly].found;
    metadata_method method;
    if ((m->assembly && !home) || !metadata_find_method(f->set, home, m->name, &method))
        return NULL;
    for (uint32_t i = 0; i < m->candidate_count; i++)
        if (f->files.items[m->candidates[i]].found == method.assembly)
            return define(f, b, m->candidates[i], method.number);
    return NULL;
}

const mprof_definition *
mprof_log_method_definition(const mprof_log *log, uint32_t method)
{
    const mprof_method *m = mprof_log_method(log, method);
    assembly_files *f =
        m->candidate_count && !(m->flags & MPROF_METHOD_WRAPPER) ? assembly_files_lock(log) : NULL;
    if (!f)
        return NULL;
    const mprof_definition *d = find_definition(f, log->symbols.budget, m);
    assembly_files_unlock(f);
    return d;
}
