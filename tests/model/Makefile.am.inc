check_LTLIBRARIES += tests/model/libmodeltests.la
tests_model_libmodeltests_la_CPPFLAGS = $(test_cppflags)
tests_model_libmodeltests_la_SOURCES = \
	tests/model/corrupt.c tests/model/corrupt.h \
	tests/model/feed.c tests/model/feed.h \
	tests/model/reencode.c tests/model/reencode.h \
	tests/model/story.c tests/model/story.h \
	tests/model/versions.c tests/model/versions.h
model_ldadd = tests/model/libmodeltests.la $(test_ldadd)

model_tests = \
	tests/model/test_containers \
	tests/model/test_corruption \
	tests/model/test_damage \
	tests/model/test_filters \
	tests/model/test_inputs \
	tests/model/test_jobs \
	tests/model/test_limits \
	tests/model/test_names \
	tests/model/test_numbers \
	tests/model/test_passes \
	tests/model/test_pipeline \
	tests/model/test_program_events \
	tests/model/test_runtime_events \
	tests/model/test_sinks \
	tests/model/test_spelling \
	tests/model/test_stacks \
	tests/model/test_text \
	tests/model/test_threads \
	tests/model/test_timeline \
	tests/model/test_writers
model_scripts = \
	tests/model/test_damaged_logs.py \
	tests/model/test_real_logs.py \
	tests/model/test_versions.py

check_PROGRAMS += $(model_tests) tests/model/rewrite_log
TESTS += $(model_tests) $(model_scripts)
EXTRA_DIST += $(model_scripts) tests/model/figures.py

tests_model_rewrite_log_LDADD = $(model_ldadd)
tests_model_test_containers_CPPFLAGS = $(test_cppflags)
tests_model_test_containers_LDADD = $(model_ldadd)
tests_model_test_corruption_CPPFLAGS = $(test_cppflags)
tests_model_test_corruption_LDADD = $(model_ldadd)
tests_model_test_damage_CPPFLAGS = $(test_cppflags)
tests_model_test_damage_LDADD = $(model_ldadd)
tests_model_test_filters_CPPFLAGS = $(test_cppflags)
tests_model_test_filters_LDADD = $(model_ldadd)
tests_model_test_inputs_CPPFLAGS = $(test_cppflags)
tests_model_test_inputs_LDADD = $(model_ldadd)
tests_model_test_jobs_CPPFLAGS = $(test_cppflags)
tests_model_test_jobs_LDADD = $(model_ldadd)
tests_model_test_limits_CPPFLAGS = $(test_cppflags)
tests_model_test_limits_LDADD = $(model_ldadd)
tests_model_test_names_CPPFLAGS = $(test_cppflags)
tests_model_test_names_LDADD = $(model_ldadd)
tests_model_test_numbers_CPPFLAGS = $(test_cppflags)
tests_model_test_numbers_LDADD = $(model_ldadd)
tests_model_test_passes_CPPFLAGS = $(test_cppflags)
tests_model_test_passes_LDADD = $(model_ldadd)
tests_model_test_pipeline_CPPFLAGS = $(test_cppflags)
tests_model_test_pipeline_LDADD = $(model_ldadd)
tests_model_test_program_events_CPPFLAGS = $(test_cppflags)
tests_model_test_program_events_LDADD = $(model_ldadd)
tests_model_test_runtime_events_CPPFLAGS = $(test_cppflags)
tests_model_test_runtime_events_LDADD = $(model_ldadd)
tests_model_test_sinks_CPPFLAGS = $(test_cppflags)
tests_model_test_sinks_LDADD = $(model_ldadd)
tests_model_test_spelling_CPPFLAGS = $(test_cppflags)
tests_model_test_spelling_LDADD = $(model_ldadd)
tests_model_test_stacks_CPPFLAGS = $(test_cppflags)
tests_model_test_stacks_LDADD = $(model_ldadd)
tests_model_test_text_CPPFLAGS = $(test_cppflags)
tests_model_test_text_LDADD = $(model_ldadd)
tests_model_test_threads_CPPFLAGS = $(test_cppflags)
tests_model_test_threads_LDADD = $(model_ldadd)
tests_model_test_timeline_CPPFLAGS = $(test_cppflags)
tests_model_test_timeline_LDADD = $(model_ldadd)
tests_model_test_writers_CPPFLAGS = $(test_cppflags)
tests_model_test_writers_LDADD = $(model_ldadd)
