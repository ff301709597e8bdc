core_sources += \
	lib/pipeline/budget.c \
	lib/pipeline/declaration.c lib/pipeline/declaration.h \
	lib/pipeline/destination.c lib/pipeline/destination.h \
	lib/pipeline/filter.c lib/pipeline/filter.h \
	lib/pipeline/job.c lib/pipeline/job.h \
	lib/pipeline/pipeline.c \
	lib/pipeline/plan.c lib/pipeline/plan.h \
	lib/pipeline/reader.c lib/pipeline/reader.h \
	lib/pipeline/reader_open.c \
	lib/pipeline/registry.c \
	lib/pipeline/selection.c lib/pipeline/selection.h \
	lib/pipeline/sink.c lib/pipeline/sink.h
