# What every test finds in its environment. All paths are absolute.
AM_TESTS_ENVIRONMENT = \
	export srcdir='$(abs_top_srcdir)' builddir='$(abs_top_builddir)' \
	MLPD2CLRPROF='$(abs_top_builddir)/tools/mlpd2clrprof$(EXEEXT)' \
	PYTHONPATH='$(abs_top_srcdir)/tests/support:$(abs_top_srcdir)/tests/oracles' \
	PYTHONDONTWRITEBYTECODE=1 \
	MAKE='$(MAKE)' CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)';

TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON)

# What a cmocka program is built with. It finds the real logs under $srcdir/tests/logs.
test_cppflags = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
test_ldadd = tests/libtestsupport.la libcore.la $(CMOCKA_LIBS)

include tests/support/Makefile.am.inc
include tests/model/Makefile.am.inc
include tests/analysis/Makefile.am.inc
include tests/formats/Makefile.am.inc
include tests/html/Makefile.am.inc
include tests/tools/Makefile.am.inc
include tests/install/Makefile.am.inc
include tests/viewers/Makefile.am.inc
