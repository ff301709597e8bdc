core_sources += \
	formats/builtin.c formats/builtin.h \
	formats/callgrind.c \
	formats/folded.c \
	formats/heapsnapshot.c \
	formats/lcov.c \
	formats/linker.c \
	formats/offview.c \
	formats/pprof.c \
	formats/speedscope.c \
	formats/trace.c
