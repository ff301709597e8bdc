tools_mlpd2clrprof_SOURCES += \
	tools/record/launch.h \
	tools/record/profiler_options.c tools/record/profiler_options.h \
	tools/record/record.c

if CAN_RECORD
tools_mlpd2clrprof_SOURCES += \
	tools/record/child.c tools/record/child.h \
	tools/record/child_logs.c tools/record/child_logs.h \
	tools/record/command_port.c tools/record/command_port.h \
	tools/record/launch.c \
	tools/record/log_file.c tools/record/log_file.h \
	tools/record/log_name.c tools/record/log_name.h \
	tools/record/log_summary.c tools/record/log_summary.h \
	tools/record/module_setup.c tools/record/module_setup.h \
	tools/record/recording.c tools/record/recording.h
AM_CPPFLAGS += -DMODULE_FOLDER='"$(monomoduledir)"'
monomodule_DATA = lib/libmprof/libmono-profiler-mprof.so lib/libmprof/libmono-profiler-mprof4.so
else
tools_mlpd2clrprof_SOURCES += tools/record/print_only.c
endif

# The module that Mono loads. Libtool would not build it under --disable-shared, nor leave out a
# sanitizer, whose runtime Mono does not have.
monomodule_sources = \
	tools/record/module/clock.h \
	tools/record/module/collections.c tools/record/module/collections.h \
	tools/record/module/flushing.c tools/record/module/flushing.h \
	tools/record/module/imports.c tools/record/module/imports.h \
	tools/record/module/module.c \
	tools/record/module/mono_api.h \
	tools/record/module/probes.c tools/record/module/probes.h \
	tools/record/module/settings.h
monomoduledir = $(pkglibdir)
EXTRA_DIST += $(monomodule_sources)
CLEANFILES += $(monomodule_DATA)
EXTRA_tools_mlpd2clrprof_DEPENDENCIES = $(monomodule_DATA)

link_monomodule = $(MKDIR_P) lib/libmprof && \
	$(CC) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -fno-sanitize=all \
	-fvisibility=hidden -fPIC -shared -o $@ $(top_srcdir)/tools/record/module/*.c $(ZLIB_LIBS) -ldl
lib/libmprof/libmono-profiler-mprof.so: $(monomodule_sources)
	$(AM_V_GEN)$(link_monomodule)
lib/libmprof/libmono-profiler-mprof4.so: $(monomodule_sources)
	$(AM_V_GEN)$(link_monomodule) -DOLD_PROFILER_API
