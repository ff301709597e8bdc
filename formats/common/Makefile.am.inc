core_sources += \
	formats/common/frames.c formats/common/frames.h \
	formats/common/heapshot_choice.c formats/common/heapshot_choice.h \
	formats/common/output.h \
	formats/common/protobuf.h \
	formats/common/spill.c formats/common/spill.h \
	formats/common/timeline.c formats/common/timeline.h \
	formats/common/tree.c formats/common/tree.h

# The command links these too.
support_sources += formats/common/labels.c formats/common/labels.h
support_sources += formats/common/table_json.c formats/common/table_json.h
