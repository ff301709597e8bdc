support_sources = \
	lib/support/budget.c lib/support/budget.h \
	lib/support/escape.c lib/support/escape.h \
	lib/support/intmap.c lib/support/intmap.h \
	lib/support/json.c lib/support/json.h \
	lib/support/options.c lib/support/options.h \
	lib/support/os.c lib/support/os.h \
	lib/support/ranges.c lib/support/ranges.h \
	lib/support/text.c lib/support/text.h \
	lib/support/trie.c lib/support/trie.h \
	lib/support/units.c lib/support/units.h \
	lib/support/vector.c lib/support/vector.h

core_sources += \
	lib/input/damage.c lib/input/damage.h \
	lib/input/failure.c lib/input/failure.h \
	lib/input/gunzip.c lib/input/gunzip.h \
	lib/input/limits.h \
	lib/input/source.c lib/input/source.h \
	lib/input/spool.c lib/input/spool.h \
	lib/input/window.c lib/input/window.h \
	lib/decode/backtrace.h \
	lib/decode/buffer.c lib/decode/buffer.h \
	lib/decode/calls.c lib/decode/calls.h \
	lib/decode/calls_avx2.c \
	lib/decode/chunk.c lib/decode/chunk.h \
	lib/decode/counter_types.h \
	lib/decode/cursor.c lib/decode/cursor.h \
	lib/decode/decoder.c lib/decode/decoder.h \
	lib/decode/framer.c lib/decode/framer.h \
	lib/decode/header.c lib/decode/header.h \
	lib/decode/kinds.c \
	lib/decode/lanes.h \
	lib/decode/layout.c lib/decode/layout.h \
	lib/decode/measurement_events.c \
	lib/decode/memory_events.c \
	lib/decode/objects.c \
	lib/decode/other_files.c lib/decode/other_files.h \
	lib/decode/runtime_events.c \
	lib/decode/seen.h \
	lib/decode/skip_avx2.c \
	lib/decode/tuned.h \
	lib/order/braid.c lib/order/braid.h \
	lib/order/feed.c lib/order/feed.h \
	lib/order/index.c lib/order/index.h \
	lib/order/merge.c lib/order/merge.h \
	lib/order/merge_state.h \
	lib/order/sequence.c lib/order/sequence.h \
	lib/model/assemblies.c lib/model/assemblies.h \
	lib/model/bindings.c lib/model/bindings.h \
	lib/model/code_map.c lib/model/code_map.h \
	lib/model/counters.c lib/model/counters.h \
	lib/model/event_paths.c \
	lib/model/frames.h \
	lib/model/log.c lib/model/log.h \
	lib/model/method_names.c lib/model/method_names.h \
	lib/model/object_events.c \
	lib/model/pass.c lib/model/pass.h \
	lib/model/paths.c lib/model/paths.h \
	lib/model/reader.c lib/model/reader.h \
	lib/model/reader_open.c \
	lib/model/stacks.c lib/model/stacks.h \
	lib/model/step.h \
	lib/model/strings.c lib/model/strings.h \
	lib/model/survey.c lib/model/survey.h \
	lib/model/symbols.c lib/model/symbols.h \
	lib/model/threads.c lib/model/threads.h \
	lib/model/usual_calls.c \
	lib/model/heap/file_order.c lib/model/heap/file_order.h \
	lib/model/heap/foresight.c lib/model/heap/foresight.h \
	lib/model/heap/heap.c lib/model/heap/heap.h \
	lib/model/heap/nursery_slots.c lib/model/heap/nursery_slots.h \
	lib/model/heap/objects.c lib/model/heap/objects.h \
	lib/model/heap/pages.c lib/model/heap/pages.h \
	lib/model/heap/pauses.c lib/model/heap/pauses.h \
	lib/model/heap/shot.c lib/model/heap/shot.h \
	lib/model/heap/territory.c lib/model/heap/territory.h \
	lib/analysis/profile.c lib/analysis/profile.h \
	lib/analysis/profile_finish.c \
	lib/analysis/profile_state.h \
	lib/emit/declaration.c lib/emit/declaration.h \
	lib/emit/destination.c lib/emit/destination.h \
	lib/emit/filter.c lib/emit/filter.h \
	lib/emit/job.c lib/emit/job.h \
	lib/emit/pipeline.c \
	lib/emit/registry.c \
	lib/emit/selection.c lib/emit/selection.h \
	lib/emit/sink.c lib/emit/sink.h
