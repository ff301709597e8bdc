core_sources += \
	lib/heap/field_names.c lib/heap/field_names.h \
	lib/heap/file_order.c lib/heap/file_order.h \
	lib/heap/heap.c lib/heap/heap.h \
	lib/heap/heap_layout.c lib/heap/heap_layout.h \
	lib/heap/objects.c lib/heap/objects.h \
	lib/heap/page_map.c lib/heap/page_map.h \
	lib/heap/pause_recorder.c lib/heap/pause_recorder.h \
	lib/heap/shot.c lib/heap/shot.h \
	lib/heap/survivors.c lib/heap/survivors.h
