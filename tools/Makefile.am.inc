bin_PROGRAMS += tools/mlpd2clrprof
tools_mlpd2clrprof_LDADD = libmprof.la libsupport.la $(GLIB_LIBS)
tools_mlpd2clrprof_SOURCES = \
	tools/analysis.c tools/analysis.h \
	tools/child.c tools/child.h \
	tools/command.c tools/command.h \
	tools/command_port.c tools/command_port.h \
	tools/convert.c \
	tools/diff.c \
	tools/dump.c \
	tools/event_fields.c tools/event_fields.h \
	tools/event_print.c tools/event_print.h \
	tools/file_identity.c tools/file_identity.h \
	tools/formats.c \
	tools/grid.c tools/grid.h \
	tools/help.c tools/help.h \
	tools/info.c tools/info.h \
	tools/info_json.c \
	tools/info_text.c \
	tools/input.c tools/input.h \
	tools/interrupt.c tools/interrupt.h \
	tools/leaks.c \
	tools/log_file.c tools/log_file.h \
	tools/main.c \
	tools/option_groups.c tools/option_groups.h \
	tools/outputs.c tools/outputs.h \
	tools/profiler_options.c tools/profiler_options.h \
	tools/record.c \
	tools/recording.c tools/recording.h \
	tools/replay.c tools/replay.h \
	tools/shorten.c tools/shorten.h \
	tools/suggest.c tools/suggest.h \
	tools/table_print.h \
	tools/table_text.c \
	tools/terminal.c tools/terminal.h \
	tools/top.c

# bash-completion loads the file that has the command's name.
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = tools/completion/mlpd2clrprof
