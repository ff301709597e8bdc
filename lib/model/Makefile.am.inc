core_sources += \
	lib/model/assemblies.c lib/model/assemblies.h \
	lib/model/assembly_files.c lib/model/assembly_files.h \
	lib/model/bindings.c lib/model/bindings.h \
	lib/model/blocking_calls.c lib/model/blocking_calls.h \
	lib/model/call_tally.c lib/model/call_tally.h \
	lib/model/code_map.c lib/model/code_map.h \
	lib/model/compiling.c lib/model/compiling.h \
	lib/model/counters.c lib/model/counters.h \
	lib/model/event_paths.c \
	lib/model/frames.h \
	lib/model/graft.c \
	lib/model/interruptions.c \
	lib/model/log.c lib/model/log.h \
	lib/model/method_names.c lib/model/method_names.h \
	lib/model/object_events.c \
	lib/model/pass.c lib/model/pass.h \
	lib/model/paths.c lib/model/paths.h \
	lib/model/pauses.c lib/model/pauses.h \
	lib/model/short_calls.h \
	lib/model/stacks.c lib/model/stacks.h \
	lib/model/step.h \
	lib/model/strings.c lib/model/strings.h \
	lib/model/summarizer.c lib/model/summarizer.h \
	lib/model/symbols.c lib/model/symbols.h \
	lib/model/threads.c lib/model/threads.h
