# tests/windows/check runs these.
if WINDOWS
check_PROGRAMS += tests/windows/stage
tests_windows_stage_LDADD = $(GLIB_LIBS)
endif
EXTRA_DIST += tests/windows/check tests/tools/test_windows.py
