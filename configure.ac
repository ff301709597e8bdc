AC_PREREQ([2.69])
AC_INIT([libmprof], [1.1.0])
AC_CONFIG_SRCDIR([include/mprof/mprof.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
dnl The maintainer's targets in .ci/Makefile.am.inc use GNU make's functions.
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT
AC_SUBST([enable_static])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_CASE([$host_os], [mingw*], [windows=yes], [windows=no])
AM_CONDITIONAL([WINDOWS], [test $windows = yes])
AM_CONDITIONAL([GNU_LINKER], [test "$with_gnu_ld" = yes && test $windows = no])
dnl The module that record has Mono load works on ELF alone.
AC_CHECK_HEADER([link.h])
AM_CONDITIONAL([CAN_RECORD], [test "$ac_cv_header_link_h" = yes])
AM_CONDITIONAL([SYSTEM_PREFIX], [test "$prefix" = /usr])

AC_SUBST([GLIB_MODULES], ['glib-2.0 >= 2.68 gmodule-no-export-2.0'])
PKG_CHECK_MODULES([GLIB], [$GLIB_MODULES])
PKG_CHECK_VAR([GLIB_PREFIX], [glib-2.0], [prefix])
PKG_CHECK_MODULES([ZLIB], [zlib])

dnl Only the tests need these.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [TESTS_LACK="$TESTS_LACK cmocka"])
AC_CHECK_PROGS([PYTHON], [python3])
AS_IF([test -z "$PYTHON"], [TESTS_LACK="$TESTS_LACK python3"])
AC_SUBST([TESTS_LACK])
AC_ARG_VAR([LAUNCHER], [in a cross build, the command that runs its programs for the tests])
dnl Ends a test that hangs.
AC_CHECK_PROG([WATCHDOG], [timeout], [timeout --foreground 600])

AC_CONFIG_FILES([Makefile lib/mprof.pc])
AC_OUTPUT
