tuned_tests = tests/tuned/test_merge tests/tuned/test_decoding tests/tuned/test_survivors \
	tests/tuned/test_stacks
check_PROGRAMS += $(tuned_tests)
TESTS += $(tuned_tests)

tests_tuned_test_decoding_CPPFLAGS = $(test_cppflags)
tests_tuned_test_decoding_LDADD = $(test_ldadd)
tests_tuned_test_stacks_CPPFLAGS = $(test_cppflags)
tests_tuned_test_stacks_LDADD = $(test_ldadd)
tests_tuned_test_merge_CPPFLAGS = $(test_cppflags)
tests_tuned_test_merge_LDADD = $(test_ldadd)
tests_tuned_test_survivors_CPPFLAGS = $(test_cppflags)
tests_tuned_test_survivors_LDADD = $(test_ldadd)
