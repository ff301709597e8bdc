tools_mlpd2clrprof_SOURCES += \
	tools/record/child.c tools/record/child.h \
	tools/record/command_port.c tools/record/command_port.h \
	tools/record/log_file.c tools/record/log_file.h \
	tools/record/profiler_options.c tools/record/profiler_options.h \
	tools/record/record.c \
	tools/record/recording.c tools/record/recording.h
