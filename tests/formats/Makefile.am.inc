format_tests = \
	tests/formats/test_call_trees.py \
	tests/formats/test_every_format.py \
	tests/formats/test_heapsnapshot.py \
	tests/formats/test_lcov.py \
	tests/formats/test_linker.py \
	tests/formats/test_stacks.py \
	tests/formats/test_timelines.py

TESTS += $(format_tests)
EXTRA_DIST += $(format_tests) tests/formats/readers.py
