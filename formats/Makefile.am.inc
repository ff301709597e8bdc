core_sources += \
	formats/builtin.c formats/builtin.h \
	formats/heapshot_choice.c formats/heapshot_choice.h \
	formats/output.h

core_sources += \
	formats/callgrind.c \
	formats/folded.c \
	formats/frames.c formats/frames.h \
	formats/heapsnapshot.c \
	formats/linker.c \
	formats/offview.c \
	formats/pprof.c formats/protobuf.h \
	formats/speedscope.c \
	formats/spill.c formats/spill.h \
	formats/timeline.c formats/timeline.h \
	formats/trace.c \
	formats/tree.c formats/tree.h

# The command links this too.
support_sources += formats/table_json.c formats/table_json.h
