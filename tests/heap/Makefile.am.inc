heap_tests = tests/heap/test_heap tests/heap/test_pauses tests/heap/test_simulation
check_PROGRAMS += $(heap_tests) tests/heap/simulate
TESTS += $(heap_tests)

check_LTLIBRARIES += tests/heap/libheaptests.la
tests_heap_libheaptests_la_SOURCES = \
	tests/heap/collector.c tests/heap/collector.h \
	tests/heap/watch.c tests/heap/watch.h
tests_heap_libheaptests_la_CPPFLAGS = $(test_cppflags)

heap_ldadd = tests/heap/libheaptests.la $(test_ldadd)
tests_heap_simulate_CPPFLAGS = $(test_cppflags)
tests_heap_simulate_LDADD = $(heap_ldadd)
tests_heap_test_heap_CPPFLAGS = $(test_cppflags)
tests_heap_test_heap_LDADD = $(heap_ldadd)
tests_heap_test_pauses_CPPFLAGS = $(test_cppflags)
tests_heap_test_pauses_LDADD = $(heap_ldadd)
tests_heap_test_simulation_CPPFLAGS = $(test_cppflags)
tests_heap_test_simulation_LDADD = $(heap_ldadd)
