check_PROGRAMS += tests/html/test_bounds
tests_html_test_bounds_CPPFLAGS = $(test_cppflags)
tests_html_test_bounds_LDADD = $(test_ldadd)
TESTS += tests/html/test_bounds tests/html/test_html.py

html_browser_tests = \
	tests/html/service.test.js \
	tests/html/address.test.js \
	tests/html/search.test.js \
	tests/html/windows.test.js \
	tests/html/answers.test.js \
	tests/html/axis.test.js \
	tests/html/keyboard.test.js \
	tests/html/other_logs.test.js

EXTRA_DIST += \
	tests/html/test_html.py $(html_browser_tests) tests/html/browser.js tests/html/suite.js \
	tests/html/package.json tests/html/package-lock.json \
	tests/html/eslint.config.js tests/html/tsconfig.json

# Only these targets need Node. check-html also needs both browsers on the PATH.
html_npm = $(abs_top_builddir)/tests/html/npm

tests/html/npm/installed: tests/html/package.json tests/html/package-lock.json
	$(MKDIR_P) '$(html_npm)'
	cd '$(srcdir)/tests/html' && cp -f package.json package-lock.json '$(html_npm)'
	cd '$(html_npm)' && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

lint-html: tests/html/npm/installed
	cd '$(srcdir)' && NODE_PATH='$(html_npm)/node_modules' '$(html_npm)/node_modules/.bin/eslint' \
		--config tests/html/eslint.config.js --max-warnings 0 formats/html/page tests/html/*.js
	'$(html_npm)/node_modules/.bin/tsc' --project '$(srcdir)/tests/html/tsconfig.json'

check-html: check-html-chromium check-html-firefox-esr

check-html-chromium check-html-firefox-esr: tests/html/npm/installed tools/mlpd2clrprof$(EXEEXT) \
		tests/support/make_log$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) cd '$(srcdir)' && NODE_PATH='$(html_npm)/node_modules' \
		HTML_BROWSER=$(@:check-html-%=%) node --test-reporter=spec \
		--test-name-pattern='$(ONLY).*' tests/html/suite.js $(html_browser_tests)

.PHONY: lint-html check-html check-html-chromium check-html-firefox-esr
