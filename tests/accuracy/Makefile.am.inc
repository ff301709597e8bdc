TESTS += tests/accuracy/test_true_costs.py
EXTRA_DIST += \
	tests/accuracy/accuracy.py tests/accuracy/hard_programs.cs tests/accuracy/programs.cs \
	tests/accuracy/test_true_costs.py \
	tests/accuracy/logs/Accessors.mlpd.gz tests/accuracy/logs/BulkText.mlpd.gz \
	tests/accuracy/logs/CachedFile.mlpd.gz tests/accuracy/logs/ColdStart.mlpd.gz \
	tests/accuracy/logs/FanOut.mlpd.gz tests/accuracy/logs/OddWaits.mlpd.gz \
	tests/accuracy/logs/Phases.mlpd.gz tests/accuracy/logs/Shifts.mlpd.gz \
	tests/accuracy/logs/ShortCalls.mlpd.gz

.PHONY: accuracy
accuracy: all
	@builddir='$(abs_top_builddir)' $(PYTHON) -B $(abs_top_srcdir)/tests/accuracy/accuracy.py
