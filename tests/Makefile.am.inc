# What every test finds in its environment. All paths are absolute.
AM_TESTS_ENVIRONMENT = \
	export srcdir='$(abs_top_srcdir)' builddir='$(abs_top_builddir)' \
	MLPD2CLRPROF='$(abs_top_builddir)/tools/mlpd2clrprof$(EXEEXT)' \
	LAUNCHER='$(LAUNCHER)' EXEEXT='$(EXEEXT)' \
	PYTHONPATH='$(abs_top_srcdir)/tests/support:$(abs_top_srcdir)/tests/oracles' \
	PYTHONDONTWRITEBYTECODE=1 \
	MAKE='$(MAKE)' CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)';

TEST_EXTENSIONS = .py
LOG_COMPILER = $(WATCHDOG) $(LAUNCHER)
PY_LOG_COMPILER = $(WATCHDOG) $(PYTHON)

# Stops `make check` before it compiles a test. Named outright, check-am would lose automake's rule.
automake_check = check-am
$(automake_check): test-prerequisites
.PHONY: test-prerequisites
test-prerequisites:
	@test -z '$(TESTS_LACK)' || { \
		echo 'The tests need what configure did not find: $(TESTS_LACK).' \
			'Install it and configure again, or run ./bootstrap check.' >&2; exit 1; }

# The tests in which the library runs threads.
threaded_tests = $(filter tests/api/% tests/heap/% tests/model/test_jobs% \
	tests/model/test_writers% tests/tuned/test_stacks%,$(TESTS))
.PHONY: check-threads
check-threads:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(threaded_tests)' \
		check_PROGRAMS='$(filter tests/support/% $(threaded_tests),$(check_PROGRAMS))'

EXTRA_DIST += tests/logs tests/oracles/clrlog.py tests/oracles/mlpd.py tests/workloads

# What a cmocka program is built with. It finds the real logs under $srcdir/tests/logs.
test_cppflags = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
test_ldadd = tests/libtestsupport.la libcore.la $(CMOCKA_LIBS)

include tests/support/Makefile.am.inc
include tests/model/Makefile.am.inc
include tests/tuned/Makefile.am.inc
include tests/heap/Makefile.am.inc
include tests/metadata/Makefile.am.inc
include tests/clrprof/Makefile.am.inc
include tests/fuzz/Makefile.am.inc
include tests/accuracy/Makefile.am.inc
include tests/bench/Makefile.am.inc
include tests/analysis/Makefile.am.inc
include tests/formats/Makefile.am.inc
include tests/html/Makefile.am.inc
include tests/tools/Makefile.am.inc
include tests/api/Makefile.am.inc
include tests/checks/Makefile.am.inc
include tests/cross/Makefile.am.inc
include tests/install/Makefile.am.inc
include tests/viewers/Makefile.am.inc
include tests/windows/Makefile.am.inc
