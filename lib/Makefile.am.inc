support_sources = \
	lib/support/budget.c lib/support/budget.h \
	lib/support/escape.c lib/support/escape.h \
	lib/support/intmap.c lib/support/intmap.h \
	lib/support/options.c lib/support/options.h \
	lib/support/text.c lib/support/text.h \
	lib/support/units.c lib/support/units.h \
	lib/support/vector.c lib/support/vector.h
