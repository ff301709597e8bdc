core_sources += \
	lib/view/call_tree.c lib/view/call_tree.h \
	lib/view/metrics.c lib/view/metrics.h \
	lib/view/names.c lib/view/names.h
