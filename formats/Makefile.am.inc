core_sources += \
	formats/builtin.c formats/builtin.h \
	formats/heapshot_choice.c formats/heapshot_choice.h \
	formats/output.h
