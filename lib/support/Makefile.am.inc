support_sources += \
	lib/support/budget.c lib/support/budget.h \
	lib/support/escape.c lib/support/escape.h \
	lib/support/intmap.c lib/support/intmap.h \
	lib/support/json.c lib/support/json.h \
	lib/support/likely.h \
	lib/support/names.c lib/support/names.h \
	lib/support/options.c lib/support/options.h \
	lib/support/os.c lib/support/os.h \
	lib/support/presets.c lib/support/presets.h \
	lib/support/ranges.c lib/support/ranges.h \
	lib/support/sort.c \
	lib/support/string_pool.c lib/support/string_pool.h \
	lib/support/text.c lib/support/text.h \
	lib/support/trie.c lib/support/trie.h \
	lib/support/units.c lib/support/units.h \
	lib/support/vector.c lib/support/vector.h
if WINDOWS
support_sources += lib/support/os_windows.c
else
support_sources += lib/support/os_posix.c
endif
