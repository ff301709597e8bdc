tool_tests = \
	tests/tools/test_convert.py \
	tests/tools/test_dump.py \
	tests/tools/test_faults.py \
	tests/tools/test_findings.py \
	tests/tools/test_gc.py \
	tests/tools/test_info.py \
	tests/tools/test_leak_verdicts.py \
	tests/tools/test_memory.py \
	tests/tools/test_record.py \
	tests/tools/test_record_files.py \
	tests/tools/test_record_runs.py \
	tests/tools/test_record_waits.py \
	tests/tools/test_shutdown_shot.py \
	tests/tools/test_slowest.py \
	tests/tools/test_terminal.py \
	tests/tools/test_usage.py
TESTS += $(tool_tests)
EXTRA_DIST += $(tool_tests) tests/tools/tooltest.py tests/tools/echo.cs
EXTRA_DIST += tests/tools/recorded.cs tests/tools/recordtest.py
