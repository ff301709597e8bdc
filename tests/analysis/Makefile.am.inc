analysis_tests = \
	tests/analysis/test_diff \
	tests/analysis/test_dominators \
	tests/analysis/test_gc \
	tests/analysis/test_leaks \
	tests/analysis/test_probes \
	tests/analysis/test_real_logs \
	tests/analysis/test_time \
	tests/analysis/test_slowest \
	tests/analysis/test_top \
	tests/analysis/test_trend
check_PROGRAMS += $(analysis_tests)
TESTS += $(analysis_tests)

check_LTLIBRARIES += tests/analysis/libanswers.la
tests_analysis_libanswers_la_SOURCES = tests/analysis/answers.c tests/analysis/answers.h \
	tests/analysis/timed_logs.h
tests_analysis_libanswers_la_CPPFLAGS = $(test_cppflags)

tests_analysis_test_diff_CPPFLAGS = $(test_cppflags)
tests_analysis_test_diff_LDADD = tests/analysis/libanswers.la $(test_ldadd)
tests_analysis_test_dominators_CPPFLAGS = $(test_cppflags)
tests_analysis_test_dominators_LDADD = $(test_ldadd)
tests_analysis_test_gc_CPPFLAGS = $(test_cppflags)
tests_analysis_test_gc_LDADD = tests/analysis/libanswers.la $(test_ldadd)
tests_analysis_test_leaks_CPPFLAGS = $(test_cppflags)
tests_analysis_test_leaks_LDADD = tests/analysis/libanswers.la $(test_ldadd)
tests_analysis_test_probes_CPPFLAGS = $(test_cppflags)
tests_analysis_test_probes_LDADD = tests/analysis/libanswers.la $(test_ldadd)
tests_analysis_test_real_logs_CPPFLAGS = $(test_cppflags)
tests_analysis_test_real_logs_LDADD = tests/analysis/libanswers.la $(test_ldadd)
tests_analysis_test_trend_CPPFLAGS = $(test_cppflags)
tests_analysis_test_trend_LDADD = $(test_ldadd)
tests_analysis_test_time_CPPFLAGS = $(test_cppflags)
tests_analysis_test_time_LDADD = tests/analysis/libanswers.la $(test_ldadd)
tests_analysis_test_slowest_CPPFLAGS = $(test_cppflags)
tests_analysis_test_slowest_LDADD = tests/analysis/libanswers.la $(test_ldadd)
tests_analysis_test_top_CPPFLAGS = $(test_cppflags)
tests_analysis_test_top_LDADD = tests/analysis/libanswers.la $(test_ldadd)
