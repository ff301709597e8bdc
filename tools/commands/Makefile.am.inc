tools_mlpd2clrprof_SOURCES += \
	tools/commands/analysis.c tools/commands/analysis.h \
	tools/commands/convert.c \
	tools/commands/diff.c \
	tools/commands/dump.c \
	tools/commands/event_fields.c tools/commands/event_fields.h \
	tools/commands/event_print.c tools/commands/event_print.h \
	tools/commands/formats.c \
	tools/commands/gc.c \
	tools/commands/info.c tools/commands/info.h \
	tools/commands/info_json.c \
	tools/commands/info_text.c \
	tools/commands/leaks.c \
	tools/commands/outputs.c tools/commands/outputs.h \
	tools/commands/replay.c tools/commands/replay.h \
	tools/commands/slowest.c \
	tools/commands/top.c
