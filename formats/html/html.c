/* The html format: one page that shows the whole profile, with its data inside it. */
#include "formats/builtin.h"
#include "formats/common/heapshot_choice.h"
#include "formats/common/output.h"
#include "formats/common/tree.h"
#include "formats/html/assets.h"
#include "formats/html/report.h"

#include <glib.h>

static void
write_data(report *r)
{
    call_tree stacks;
    r->json = (json){&r->out, .compact = true};
    json_open(&r->json, NULL, '{');
    report_summary(r);
    report_analyses(r);
    report_heap_history(r);
    if (call_tree_build(&stacks, r->profile, r->memory, CALL_TREE_MANAGED)) {
        report_scopes(r, &stacks);
        report_allocations(r, &stacks);
        report_timeline(r, &stacks);
    }
    budget_free(r->memory, r->row_of_node);
    intmap_clear(r->memory, &r->scope_of_thread);
    intmap_clear(r->memory, &r->row_of_type);
    intmap_clear(r->memory, &r->row_of_stack);
    call_tree_clear(&stacks);
    page_names_write(&r->names, &r->json);
    json_close(&r->json, '}');
}

/* The page's security policy lets only the script and the style with these hashes take effect. */
static void
write_hash(report *r, const unsigned char *asset)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, asset, -1);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    text_printf(&r->out, "sha256-%s", encoded);
}

static void
fill_slot(report *r, const char *slot)
{
    if (g_str_has_prefix(slot, "{{data}}"))
        write_data(r);
    else if (g_str_has_prefix(slot, "{{style}}"))
        text_string(&r->out, (const char *)html_page_style);
    else if (g_str_has_prefix(slot, "{{script}}"))
        text_string(&r->out, (const char *)html_page_script);
    else if (g_str_has_prefix(slot, "{{style-hash}}"))
        write_hash(r, html_page_style);
    else if (g_str_has_prefix(slot, "{{script-hash}}"))
        write_hash(r, html_page_script);
}

static void
write_page(report *r)
{
    const char *rest = (const char *)html_page_template;
    for (const char *slot; (slot = strstr(rest, "{{")); rest = strstr(slot, "}}") + 2) {
        text_bytes(&r->out, rest, (size_t)(slot - rest));
        fill_slot(r, slot);
    }
    text_string(&r->out, rest);
    text_flush(&r->out);
}

static const char *
html_lacks(const mprof_summary *summary)
{
    bool has_any = !weight_lacks(summary) || summary->heapshot_count ||
                   summary->minor_collections || summary->major_collections;
    return has_any ? NULL : "calls,alloc,heapshot";
}

static mprof_status
html_pause(mprof_job *job, const mprof_pause *pause)
{
    report *r = job->state;
    if (pause->in_window)
        pause_history_add(&r->pauses, pause);
    return MPROF_OK;
}

static mprof_status
html_finish(mprof_job *job)
{
    report *r = job->state;
    r->profile = job->profile;
    r->memory = job_budget(job);
    r->names = (page_names){.log = job->log, .memory = r->memory};
    output_init(&r->out, job);
    heapshot_warn_if_at_shutdown(job);
    write_page(r);
    page_names_clear(&r->names);
    return r->memory->exceeded ? fail_without_memory(job) : MPROF_OK;
}

const mprof_emitter html_emitter = {
    .abi = MPROF_EMITTER_ABI,
    .size = sizeof(mprof_emitter),
    .name = "html",
    .summary = "The whole profile as one page, for any browser, offline",
    .extensions = (const char *const[]){".html", ".htm", NULL},
    .needs = MPROF_NEED_HEAP | MPROF_NEED_TYPED_COSTS | MPROF_NEED_LIVE | MPROF_NEED_OBJECT_TYPES |
             MPROF_NEED_LEAKS | MPROF_NEED_GC | MPROF_NEED_SLOWEST | MPROF_NEED_TIMELINE,
    .state_size = sizeof(report),
    .lacks = html_lacks,
    .pause = html_pause,
    .finish = html_finish,
};
