# The maintainer's targets: see docs/development.md.
EXTRA_DIST += .clang-format .clang-tidy \
	.ci/abi.py .ci/check_includes.py .ci/count_tests.awk .ci/run \
	lib/libmprof.abi lib/libmprof.constants
.PHONY: format lint lint-format lint-includes lint-man lint-python lint-shell lint-tidy \
	lint-warnings coverage clean-checks abi-build abi-check abi-baseline

# Every file that we wrote and distribute. Name some instead with `make lint FILES=...`.
FILES = $(shell cd '$(top_srcdir)' && find $(sort $(DIST_SOURCES) $(EXTRA_DIST) \
	$(mprofinclude_HEADERS)) -type f ! -path 'tests/logs/*')
c_files = $(filter %.c %.h,$(FILES))
# Only MinGW compiles the others.
native_sources = $(filter-out %_windows.c tests/windows/%,$(filter %.c,$(FILES)))
in_source = cd '$(top_srcdir)' &&
in_parallel = xargs -r -P "$$(nproc)"
# The libraries' headers are not ours to judge.
lint_flags = $(DEFS) $(filter -D%,$(AM_CPPFLAGS)) -Iinclude -I. $(filter-out -f%,$(AM_CFLAGS)) \
	$(patsubst -I%,-isystem %,$(GLIB_CFLAGS) $(ZLIB_CFLAGS) $(CMOCKA_CFLAGS))

format:
	@$(in_source) echo $(c_files) | xargs -r clang-format -i

lint: lint-format lint-includes lint-man lint-shell lint-python lint-warnings lint-tidy

lint-format:
	@$(in_source) echo $(c_files) | xargs -r clang-format --dry-run --Werror

lint-includes:
	@$(in_source) $(PYTHON) .ci/check_includes.py $(c_files)

lint-man:
	@$(in_source) ! groff -man -t -ww -z $(dist_man_MANS) 2>&1 | grep .

lint-shell:
	@$(in_source) grep -lE '^#(!.*[/ ]| shellcheck shell=)(ba)?sh$$' $(FILES) | xargs -r shellcheck

lint-python:
	@$(in_source) echo $(filter-out tests/%,$(filter %.py,$(FILES))) | \
		xargs -r mypy --strict --cache-dir=/dev/null --no-error-summary

# Some of gcc's warnings come only with the optimiser.
lint-warnings:
	@$(in_source) echo $(native_sources) | \
		$(in_parallel) -n 1 gcc $(lint_flags) -Werror -O2 -S -o /dev/null

lint-tidy:
	@$(in_source) printf '%s\n' $(native_sources) | \
		$(in_parallel) -I {} clang-tidy --quiet {} -- $(lint_flags) -fno-caret-diagnostics

# It is distcheck with counters, so that one build and one run of the tests serve for both.
# COVERAGE_CFLAGS can add sanitizers to them. Atomic counters would make the tool several times
# slower. Without them threads lose some counts, and gcov can derive a negative one, which is skipped.
coverage:
	$(MKDIR_P) coverage
	$(MAKE) $(AM_MAKEFLAGS) distcheck COVERAGE_REPORT='$(abs_builddir)/coverage/index.html' \
		DISTCHECK_CONFIGURE_FLAGS="--quiet CC=gcc CFLAGS='-O1 -g --coverage -fprofile-update=single $(COVERAGE_CFLAGS)'"

# Distcheck runs this after the tests, and before it removes their build.
installcheck-local:
	test -z '$(COVERAGE_REPORT)' || gcovr --root . --filter '$(srcdir)/(lib|formats)/' \
		--gcov-ignore-parse-errors --fail-under-line 90 --html-details '$(COVERAGE_REPORT)' --txt - lib formats

# The baseline is of an unoptimised copy of the source.
abi_files = abi/include abi/.libs/libmprof.so '$(top_srcdir)/lib/libmprof'
abi-build:
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=abi
	cd abi && ./configure -q CC=gcc CFLAGS='-O0 -g'
	$(MAKE) $(AM_MAKEFLAGS) -C abi libmprof.la

abi-check: abi-build
	$(AM_TESTS_ENVIRONMENT) $(PYTHON) abi/tests/checks/test_abi_check.py
	$(PYTHON) abi/.ci/abi.py check $(abi_files)

abi-baseline: abi-build
	$(PYTHON) abi/.ci/abi.py record $(abi_files)

clean-local: clean-checks
clean-checks:
	rm -rf abi coverage
	find . -name '*.gc[dn][ao]' -exec rm -f {} +
