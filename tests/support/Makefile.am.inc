check_LTLIBRARIES += tests/libtestsupport.la
tests_libtestsupport_la_SOURCES = \
	tests/support/check.h \
	tests/support/crafted_logs.c tests/support/crafted_logs.h \
	tests/support/log_encoding.h \
	tests/support/log_events.c \
	tests/support/log_names.c \
	tests/support/log_samples.c \
	tests/support/log_writer.c tests/support/log_writer.h \
	tests/support/nonsense_log.c \
	tests/support/real_logs.c tests/support/real_logs.h \
	tests/support/run.c tests/support/run.h

check_PROGRAMS += tests/support/make_log
if !WINDOWS
check_PROGRAMS += tests/support/peak_memory
endif
tests_support_make_log_LDADD = tests/libtestsupport.la libsupport.la $(GLIB_LIBS) $(ZLIB_LIBS)

EXTRA_DIST += tests/support/harness.py tests/support/tracefile.py
