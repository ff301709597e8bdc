core_sources += \
	lib/order/clock.c lib/order/clock.h \
	lib/order/index.c lib/order/index.h \
	lib/order/interleave.c lib/order/interleave.h \
	lib/order/merge.c lib/order/merge.h \
	lib/order/prefetch.c lib/order/prefetch.h \
	lib/order/reorder.c lib/order/reorder.h \
	lib/order/sequence.c lib/order/sequence.h
