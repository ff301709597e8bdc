EXTRA_DIST += tests/support/harness.py
