# In a cross build: the C tests, and then the comparison with NATIVE, the command as built for this
# machine. CROSS_SCRIPTS adds Python tests.
.PHONY: check-cross
check-cross:
	NATIVE='$(abspath $(NATIVE))' $(MAKE) $(AM_MAKEFLAGS) check \
		TESTS='tests/cross/test_same_bytes.py $(CROSS_SCRIPTS) $(filter-out %.py,$(TESTS))'

EXTRA_DIST += tests/cross/configure-arm64 tests/cross/test_same_bytes.py
