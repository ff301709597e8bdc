ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(top_srcdir)/include -I$(top_srcdir) \
	$(GLIB_CFLAGS) $(ZLIB_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion

# The fragments add to these.
bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
EXTRA_PROGRAMS =
TESTS =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
core_sources =
core_generated_sources =

include include/Makefile.am.inc
include lib/Makefile.am.inc
include lib/analysis/Makefile.am.inc
include formats/Makefile.am.inc
include formats/html/Makefile.am.inc
include tools/Makefile.am.inc
include docs/Makefile.am.inc
include tests/Makefile.am.inc

# The tests link the library's inside; the tool links libmprof, and its own copy of the support code.
noinst_LTLIBRARIES = libsupport.la libcore.la
libsupport_la_SOURCES = $(support_sources)
libcore_la_SOURCES = $(core_sources)
nodist_libcore_la_SOURCES = $(core_generated_sources)
libcore_la_LIBADD = libsupport.la $(GLIB_LIBS) $(ZLIB_LIBS)

lib_LTLIBRARIES = libmprof.la
libmprof_la_SOURCES =
libmprof_la_LIBADD = libcore.la
libmprof_la_LDFLAGS = -version-info 1:0:0 -export-symbols-regex '^mprof_'
