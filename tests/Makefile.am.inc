# What a cmocka program is built with. It finds the real logs under $srcdir/tests/logs.
test_cppflags = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
test_ldadd = tests/libtestsupport.la libcore.la $(CMOCKA_LIBS)

include tests/support/Makefile.am.inc
include tests/model/Makefile.am.inc
include tests/analysis/Makefile.am.inc
include tests/formats/Makefile.am.inc
include tests/html/Makefile.am.inc
include tests/tools/Makefile.am.inc
include tests/install/Makefile.am.inc
