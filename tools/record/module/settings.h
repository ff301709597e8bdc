/* How `record` talks to its module inside Mono. With none of these variables, the module takes
 * the log profiler's options from --profile, as in mprof:calls,output=app.mlpd. */
#ifndef TOOLS_RECORD_MODULE_SETTINGS_H
#define TOOLS_RECORD_MODULE_SETTINGS_H

/* As the options: only try the log profiler, print one of the answers, and exit. */
#define MODULE_CHECK "check"
#define MODULE_READY "ready\n"
#define MODULE_NO_PROFILER "no profiler\n"

/* Mono's own variable, which the module sets for heap shots unless the user has. */
#define ENV_SUSPEND "MONO_THREADS_SUSPEND"
#define SAFE_SUSPEND "preemptive"

/* Set to anything: leave the port on every interface; force major collections. */
#define ENV_OPEN_PORT "MPROF_RECORD_OPEN_PORT"
#define ENV_COLLECT "MPROF_RECORD_COLLECT"

/* For one process, which removes every variable here before its program runs. */
#define ENV_STARTED_FD "MPROF_RECORD_STARTED_FD" /* gets a byte when the program starts */
#define ENV_LOG_FD "MPROF_RECORD_LOG_FD"
#define ENV_ADDED_PATH "MPROF_RECORD_ADDED_PATH" /* to take out of LD_LIBRARY_PATH */

/* For every process under --children. */
#define ENV_OPTIONS "MPROF_RECORD_OPTIONS"
#define ENV_NAME_START "MPROF_RECORD_NAME_START" /* the process id goes between these two */
#define ENV_NAME_END "MPROF_RECORD_NAME_END"
#define ENV_LIST "MPROF_RECORD_LIST" /* a file that gets each log's path, and a NUL */

#endif
