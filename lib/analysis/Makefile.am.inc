core_sources += \
	lib/analysis/chains.c lib/analysis/chains.h \
	lib/analysis/dominators.c lib/analysis/dominators.h \
	lib/analysis/findings.h \
	lib/analysis/growth.c lib/analysis/growth.h \
	lib/analysis/names.c lib/analysis/names.h \
	lib/analysis/suspects.c
