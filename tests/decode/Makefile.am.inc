check_PROGRAMS += tests/decode/test_tuned_loops
TESTS += tests/decode/test_tuned_loops
tests_decode_test_tuned_loops_CPPFLAGS = $(test_cppflags)
tests_decode_test_tuned_loops_LDADD = $(test_ldadd)
