core_sources += \
	lib/order/braid.c lib/order/braid.h \
	lib/order/feed.c lib/order/feed.h \
	lib/order/index.c lib/order/index.h \
	lib/order/merge.c lib/order/merge.h \
	lib/order/merge_state.h \
	lib/order/sequence.c lib/order/sequence.h
