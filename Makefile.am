ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(top_srcdir)/include -I$(top_srcdir) \
	$(GLIB_CFLAGS) $(ZLIB_CFLAGS)
# A fused multiply-add would round estimates differently on ARM64.
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion -fno-semantic-interposition -ffp-contract=off
if WINDOWS
# GCC does not align the stack for AVX there, and isfinite() warns of a branch that is not taken.
AM_CFLAGS += -Wa,-muse-unaligned-vector-move -Wno-float-conversion
endif
# The static library is made of the shared one's objects, so compile each file only once.
AM_LIBTOOLFLAGS = --tag=disable-static

# The fragments add to these.
bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
EXTRA_PROGRAMS =
TESTS =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE NEWS README README.md bootstrap
support_sources =
core_sources =
core_generated_sources =

include include/Makefile.am.inc
include lib/Makefile.am.inc
include formats/Makefile.am.inc
include formats/common/Makefile.am.inc
include formats/clrprof/Makefile.am.inc
include formats/html/Makefile.am.inc
include tools/Makefile.am.inc
include docs/Makefile.am.inc
include debian/Makefile.am.inc
include tests/Makefile.am.inc
include windows/Makefile.am.inc
include .ci/Makefile.am.inc

# The tests link the library's inside; the tool links libmprof, and its own copy of the support code.
noinst_LTLIBRARIES = libsupport.la libcore.la
libsupport_la_SOURCES = $(support_sources)
libcore_la_SOURCES = $(core_sources)
nodist_libcore_la_SOURCES = $(core_generated_sources)
libcore_la_LIBADD = libsupport.la $(GLIB_LIBS) $(ZLIB_LIBS)

lib_LTLIBRARIES = libmprof.la
libmprof_la_SOURCES =
libmprof_la_LIBADD = libcore.la
libmprof_la_LIBTOOLFLAGS =
libmprof_la_LDFLAGS = -version-info 2:0:1 -no-undefined
EXTRA_libmprof_la_DEPENDENCIES = lib/libmprof.map
EXTRA_DIST += lib/libmprof.map

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lib/mprof.pc

if GNU_LINKER
libmprof_la_LDFLAGS += -Wl,--version-script=$(top_srcdir)/lib/libmprof.map

# Internal functions have no prefix, and would clash with those of a program that links
# statically. Once the archive is a single object, they can be local to it.
install-exec-hook:
	cd '$(DESTDIR)$(libdir)' && if test '$(enable_static)' = yes; then \
		$(LD) -r -o libmprof.o --whole-archive libmprof.a && \
		$(OBJCOPY) --wildcard --keep-global-symbol='mprof_*' libmprof.o && \
		rm libmprof.a && $(AR) rcs libmprof.a libmprof.o && rm libmprof.o && chmod 644 libmprof.a; \
	fi

# Libtool gives no run path for /usr/local/lib, where the loader looks only after ldconfig.
if !SYSTEM_PREFIX
tools_mlpd2clrprof_LDFLAGS = -Wl,-rpath,'$$ORIGIN/../lib' -Wl,-rpath,$(libdir)
endif
else
libmprof_la_LDFLAGS += -export-symbols-regex '^mprof_'
endif
