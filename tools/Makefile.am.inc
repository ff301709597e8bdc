bin_PROGRAMS += tools/mlpd2clrprof
tools_mlpd2clrprof_LDADD = libmprof.la libsupport.la $(GLIB_LIBS)
tools_mlpd2clrprof_SOURCES = \
	tools/command.c tools/command.h \
	tools/file_identity.c tools/file_identity.h \
	tools/help.c tools/help.h \
	tools/input.c tools/input.h \
	tools/main.c \
	tools/option_groups.c tools/option_groups.h \
	tools/suggest.c tools/suggest.h \
	tools/system.h
if WINDOWS
tools_mlpd2clrprof_SOURCES += tools/system_windows.c
else
tools_mlpd2clrprof_SOURCES += tools/system_posix.c
endif

include tools/commands/Makefile.am.inc
include tools/record/Makefile.am.inc
include tools/terminal/Makefile.am.inc

# bash-completion loads the file that has the command's name.
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = tools/completion/mlpd2clrprof
