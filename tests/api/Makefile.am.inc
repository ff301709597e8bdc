check_PROGRAMS += tests/api/test_embedding
TESTS += tests/api/test_embedding
tests_api_test_embedding_CPPFLAGS = $(test_cppflags)
tests_api_test_embedding_LDADD = $(test_ldadd)
