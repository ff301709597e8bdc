/* libmprof reads the logs of Mono's log profiler. See libmprof(3). */
#ifndef MPROF_MPROF_H
#define MPROF_MPROF_H

#include <mprof/analysis.h>
#include <mprof/budget.h>
#include <mprof/emitter.h>
#include <mprof/event.h>
#include <mprof/heap.h>
#include <mprof/log.h>
#include <mprof/pipeline.h>
#include <mprof/profile.h>
#include <mprof/reader.h>
#include <mprof/sink.h>
#include <mprof/source.h>
#include <mprof/status.h>

#endif
