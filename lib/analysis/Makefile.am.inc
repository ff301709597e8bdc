core_sources += \
	lib/analysis/analyses.c lib/analysis/analyses.h \
	lib/analysis/columns.c lib/analysis/columns.h \
	lib/analysis/diff.c \
	lib/analysis/gathering.c lib/analysis/gathering.h \
	lib/analysis/leaks/causes.c lib/analysis/leaks/causes.h \
	lib/analysis/gc/causes.c lib/analysis/gc/findings.h \
	lib/analysis/gc/collections.c lib/analysis/gc/collections.h \
	lib/analysis/gc/compare.c \
	lib/analysis/gc/gc.c lib/analysis/gc/gc.h \
	lib/analysis/gc/nursery.c lib/analysis/gc/nursery.h \
	lib/analysis/gc/triggers.c lib/analysis/gc/triggers.h \
	lib/analysis/leaks/chains.c lib/analysis/leaks/chains.h \
	lib/analysis/leaks/chosen_types.c lib/analysis/leaks/chosen_types.h \
	lib/analysis/leaks/dominators.c lib/analysis/leaks/dominators.h \
	lib/analysis/leaks/findings.h \
	lib/analysis/leaks/growth.c lib/analysis/leaks/growth.h \
	lib/analysis/leaks/holders.c lib/analysis/leaks/holders.h \
	lib/analysis/leaks/leaks.c \
	lib/analysis/leaks/origins.c lib/analysis/leaks/origins.h \
	lib/analysis/leaks/routes.c lib/analysis/leaks/routes.h \
	lib/analysis/leaks/suspects.c \
	lib/analysis/leaks/trend.c lib/analysis/leaks/trend.h \
	lib/analysis/leaks/verdicts.c lib/analysis/leaks/verdicts.h \
	lib/analysis/method_search.c lib/analysis/method_search.h \
	lib/analysis/percentiles.h \
	lib/analysis/ranking.c lib/analysis/ranking.h \
	lib/analysis/sites.c lib/analysis/sites.h \
	lib/analysis/slowest/causes.c lib/analysis/slowest/causes.h \
	lib/analysis/slowest/durations.c lib/analysis/slowest/durations.h \
	lib/analysis/slowest/interruption_list.c lib/analysis/slowest/interruption_list.h \
	lib/analysis/slowest/histogram.h \
	lib/analysis/slowest/method_durations.c lib/analysis/slowest/method_durations.h \
	lib/analysis/slowest/outliers.c lib/analysis/slowest/outliers.h \
	lib/analysis/slowest/parts.c lib/analysis/slowest/parts.h \
	lib/analysis/slowest/slowest.c \
	lib/analysis/stack_notes.c lib/analysis/stack_notes.h \
	lib/analysis/table.c lib/analysis/table.h \
	lib/analysis/time_notes.c lib/analysis/time_notes.h \
	lib/analysis/top/top.c \
	lib/analysis/top/types.c lib/analysis/top/types.h
