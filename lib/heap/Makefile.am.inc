core_sources += \
	lib/heap/file_order.c lib/heap/file_order.h \
	lib/heap/foresight.c lib/heap/foresight.h \
	lib/heap/heap.c lib/heap/heap.h \
	lib/heap/nursery_slots.c lib/heap/nursery_slots.h \
	lib/heap/objects.c lib/heap/objects.h \
	lib/heap/pages.c lib/heap/pages.h \
	lib/heap/pauses.c lib/heap/pauses.h \
	lib/heap/shot.c lib/heap/shot.h \
	lib/heap/territory.c lib/heap/territory.h
