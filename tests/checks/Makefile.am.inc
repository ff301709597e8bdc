# Proof that the project's own checks can fail. `make abi-check` runs the one that needs abidiff.
TESTS += tests/checks/test_include_rule.py
EXTRA_DIST += tests/checks/test_abi_check.py tests/checks/test_include_rule.py

TESTS += tests/checks/test_docs.py
EXTRA_DIST += tests/checks/test_docs.py
