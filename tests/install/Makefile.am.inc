install_tests = \
	tests/install/test_examples.py \
	tests/install/test_install.py \
	tests/install/test_plugins.py

TESTS += $(install_tests)
EXTRA_DIST += $(install_tests) tests/install/check_packages tests/install/staged.py
