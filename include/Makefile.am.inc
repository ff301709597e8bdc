mprofincludedir = $(includedir)/mprof
mprofinclude_HEADERS = \
	include/mprof/analysis.h \
	include/mprof/budget.h \
	include/mprof/emitter.h \
	include/mprof/event.h \
	include/mprof/heap.h \
	include/mprof/log.h \
	include/mprof/mprof.h \
	include/mprof/pipeline.h \
	include/mprof/profile.h \
	include/mprof/reader.h \
	include/mprof/sink.h \
	include/mprof/source.h \
	include/mprof/status.h
