core_sources += \
	lib/analysis/analyses.c lib/analysis/analyses.h \
	lib/analysis/chains.c lib/analysis/chains.h \
	lib/analysis/columns.c lib/analysis/columns.h \
	lib/analysis/diff.c \
	lib/analysis/dominators.c lib/analysis/dominators.h \
	lib/analysis/findings.h \
	lib/analysis/gathering.c lib/analysis/gathering.h \
	lib/analysis/growth.c lib/analysis/growth.h \
	lib/analysis/holders.c lib/analysis/holders.h \
	lib/analysis/leaks.c \
	lib/analysis/method_search.c lib/analysis/method_search.h \
	lib/analysis/origins.c lib/analysis/origins.h \
	lib/analysis/ranking.c lib/analysis/ranking.h \
	lib/analysis/sites.c lib/analysis/sites.h \
	lib/analysis/suspects.c \
	lib/analysis/table.c lib/analysis/table.h \
	lib/analysis/top.c \
	lib/analysis/top_types.c
