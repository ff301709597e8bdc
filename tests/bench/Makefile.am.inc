EXTRA_DIST += \
	tests/bench/allocations.cs tests/bench/heap.cs tests/bench/loop.cs \
	tests/bench/rig.py tests/bench/scale.py tests/bench/speed.py

EXTRA_PROGRAMS += tests/bench/intmap_speed
CLEANFILES += tests/bench/intmap_speed$(EXEEXT)
tests_bench_intmap_speed_LDADD = libsupport.la $(GLIB_LIBS)

# The logs stay in bench/ of the build folder, for the next run.
run_bench = builddir='$(abs_top_builddir)' $(PYTHON) -B $(abs_top_srcdir)/tests/bench

.PHONY: bench bench-scale
bench: all tests/bench/intmap_speed$(EXEEXT)
	@$(run_bench)/speed.py
	@tests/bench/intmap_speed$(EXEEXT)

bench-scale: all tests/support/make_log$(EXEEXT)
	@$(run_bench)/scale.py
