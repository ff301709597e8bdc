EXTRA_DIST += tests/accuracy/accuracy.py tests/accuracy/programs.cs

.PHONY: accuracy
accuracy: all
	@builddir='$(abs_top_builddir)' $(PYTHON) -B $(abs_top_srcdir)/tests/accuracy/accuracy.py
