clrprof_tests = tests/clrprof/test_figures.py tests/clrprof/test_options.py \
	tests/clrprof/test_perfview.py
TESTS += $(clrprof_tests)
EXTRA_DIST += $(clrprof_tests)
