# Opens our files in the real viewers, which tests/viewers/setup installs.
.PHONY: check-viewers
check-viewers: all tests/support/make_log$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) $(PYTHON) $(srcdir)/tests/viewers/check_viewers.py -v

EXTRA_DIST += \
	tests/viewers/check_viewers.py \
	tests/viewers/heap-devtools.mjs \
	tests/viewers/package.json tests/viewers/package-lock.json \
	tests/viewers/reflection.cs \
	tests/viewers/setup \
	tests/viewers/viewers.py
