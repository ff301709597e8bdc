core_sources += \
	formats/clrprof/addresses.c formats/clrprof/addresses.h \
	formats/clrprof/clrprof.c \
	formats/clrprof/collections.c \
	formats/clrprof/definitions.c formats/clrprof/definitions.h \
	formats/clrprof/dumps.c \
	formats/clrprof/events.c \
	formats/clrprof/names.c formats/clrprof/names.h \
	formats/clrprof/writer.h
