core_sources += \
	lib/decode/backtrace.h \
	lib/decode/buffer.c lib/decode/buffer.h \
	lib/decode/calls.c \
	lib/decode/chunk.c lib/decode/chunk.h \
	lib/decode/counter_types.h \
	lib/decode/cursor.c lib/decode/cursor.h \
	lib/decode/decoder.c lib/decode/decoder.h \
	lib/decode/framer.c lib/decode/framer.h \
	lib/decode/header.c lib/decode/header.h \
	lib/decode/kinds.c \
	lib/decode/layout.c lib/decode/layout.h \
	lib/decode/measurement_events.c \
	lib/decode/memory_events.c \
	lib/decode/objects.c \
	lib/decode/other_files.c lib/decode/other_files.h \
	lib/decode/partial_tree.c lib/decode/partial_tree.h \
	lib/decode/runtime_events.c \
	lib/decode/tuned.h
