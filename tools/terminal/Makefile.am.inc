tools_mlpd2clrprof_SOURCES += \
	tools/terminal/grid.c tools/terminal/grid.h \
	tools/terminal/shorten.c tools/terminal/shorten.h \
	tools/terminal/table_print.h \
	tools/terminal/table_text.c \
	tools/terminal/terminal.c tools/terminal/terminal.h
