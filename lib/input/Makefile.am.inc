core_sources += \
	lib/input/damage.c lib/input/damage.h \
	lib/input/failure.c lib/input/failure.h \
	lib/input/gunzip.c lib/input/gunzip.h \
	lib/input/limits.h \
	lib/input/source.c lib/input/source.h \
	lib/input/spool.c lib/input/spool.h \
	lib/input/window.c lib/input/window.h
