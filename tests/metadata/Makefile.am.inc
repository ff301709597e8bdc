metadata_tests = \
	tests/metadata/test_assemblies.py \
	tests/metadata/test_field_names.py \
	tests/metadata/test_function_coverage.py \
	tests/metadata/test_layouts.py \
	tests/metadata/test_methods.py \
	tests/metadata/test_source_lines.py
TESTS += $(metadata_tests)
EXTRA_DIST += $(metadata_tests) tests/metadata/asking.py \
	tests/metadata/lines.cs tests/metadata/reflect.cs tests/metadata/shapes.cs

check_PROGRAMS += tests/metadata/ask
tests_metadata_ask_LDADD = libcore.la
