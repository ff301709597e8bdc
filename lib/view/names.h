/* Whose code a name belongs to, and how people write it. */
#ifndef VIEW_NAMES_H
#define VIEW_NAMES_H

#include <glib.h>
#include <mprof/log.h>

/* Of the class library or the host, and not of the program. So is what has no name. The assembly
 * decides, or the namespace where that is unknown. */
bool type_is_framework(const mprof_log *log, uint32_t type);
bool method_is_framework(const mprof_log *log, uint32_t method);
/* Whether it answers for what the framework does below it: the program's methods do, and so does
 * "[callees cut]", which may stand for any. */
bool method_is_site(const mprof_log *log, uint32_t method);

/* Runs on every thread before the program's own code does. */
bool method_starts_threads(const mprof_method *method);

/* As logged, or NULL for id 0. */
const char *known_method_name(const mprof_log *log, uint32_t method);
const char *known_type_name(const mprof_log *log, uint32_t type);
/* The same, with a description in place of NULL. */
const char *method_label(const mprof_log *log, uint32_t method);
const char *type_label(const mprof_log *log, uint32_t type);

/* For use in a sentence, without namespaces: "List<Order>", "Server.Handle". */
void append_short_type(GString *text, const char *type_name);
void append_short_method(GString *text, const char *prefix, const mprof_log *log, uint32_t method);

#endif
