# `make fuzz` runs each libFuzzer target for FUZZ_SECONDS; `make fuzz-reader`, for one, runs it
# alone. What they learn stays in fuzz-work/ for the next run, and a finding is saved there.
FUZZ_CC = clang
FUZZ_SECONDS = 60

# The library once more, instrumented. Its own flags give its objects their own names.
fuzz_sanitizers = address,undefined -fno-sanitize-recover=all
fuzz_cflags = $(AM_CFLAGS) -fsanitize=fuzzer-no-link,$(fuzz_sanitizers)
fuzz_ldflags = -fsanitize=fuzzer,$(fuzz_sanitizers)
fuzz_ldadd = tests/fuzz/libfuzzed.a $(GLIB_LIBS) $(ZLIB_LIBS)

EXTRA_LIBRARIES = tests/fuzz/libfuzzed.a
tests_fuzz_libfuzzed_a_SOURCES = $(core_sources) $(support_sources)
nodist_tests_fuzz_libfuzzed_a_SOURCES = $(core_generated_sources)
tests_fuzz_libfuzzed_a_CFLAGS = $(fuzz_cflags)

fuzz_shared = tests/fuzz/fuzz.h tests/fuzz/mutator.c
fuzz_targets = tests/fuzz/fuzz_reader tests/fuzz/fuzz_formats tests/fuzz/fuzz_metadata
EXTRA_PROGRAMS += $(fuzz_targets)
tests_fuzz_fuzz_reader_SOURCES = tests/fuzz/fuzz_reader.c $(fuzz_shared)
tests_fuzz_fuzz_reader_CFLAGS = $(fuzz_cflags)
tests_fuzz_fuzz_reader_LINK = $(CC) $(fuzz_ldflags) -o $@
tests_fuzz_fuzz_reader_LDADD = $(fuzz_ldadd)
tests_fuzz_fuzz_formats_SOURCES = tests/fuzz/fuzz_formats.c $(fuzz_shared)
tests_fuzz_fuzz_formats_CFLAGS = $(fuzz_cflags)
tests_fuzz_fuzz_formats_LINK = $(CC) $(fuzz_ldflags) -o $@
tests_fuzz_fuzz_formats_LDADD = $(fuzz_ldadd)
tests_fuzz_fuzz_metadata_SOURCES = tests/fuzz/fuzz_metadata.c
tests_fuzz_fuzz_metadata_CFLAGS = $(fuzz_cflags)
tests_fuzz_fuzz_metadata_LINK = $(CC) $(fuzz_ldflags) -o $@
tests_fuzz_fuzz_metadata_LDADD = $(fuzz_ldadd)

fuzz: fuzz-reader fuzz-formats fuzz-metadata

fuzz-build: $(BUILT_SOURCES) tests/support/make_log$(EXEEXT)
	$(MAKE) $(AM_MAKEFLAGS) CC='$(FUZZ_CC)' CFLAGS='-O1 -g' $(fuzz_targets)
	$(AM_TESTS_ENVIRONMENT) $(PYTHON) $(srcdir)/tests/fuzz/make_seeds.py fuzz-work/seeds
	$(AM_TESTS_ENVIRONMENT) $(PYTHON) $(srcdir)/tests/fuzz/make_assembly_seeds.py fuzz-work/assemblies

# ASan holds freed memory back, which would count against the cap.
fuzz-reader fuzz-formats fuzz-metadata: fuzz-build
	$(MKDIR_P) fuzz-work/$@
	ASAN_OPTIONS=quarantine_size_mb=64 G_SLICE=always-malloc tests/fuzz/$$(echo $@ | tr - _) \
		-max_total_time=$(FUZZ_SECONDS) -rss_limit_mb=1024 -timeout=20 -max_len=16384 \
		-entropic_scale_per_exec_time=1 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=fuzz-work/$@- fuzz-work/$@ \
		fuzz-work/$$(test $@ = fuzz-metadata && echo assemblies || echo seeds)

clean-local: clean-fuzz
clean-fuzz:
	rm -rf fuzz-work

.PHONY: fuzz fuzz-build fuzz-reader fuzz-formats fuzz-metadata clean-fuzz
CLEANFILES += $(fuzz_targets) $(EXTRA_LIBRARIES)
EXTRA_DIST += tests/fuzz/make_assembly_seeds.py tests/fuzz/make_seeds.py
