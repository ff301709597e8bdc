AC_INIT([libmprof], [1.0.0])
AC_CONFIG_SRCDIR([include/mprof/mprof.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68 gmodule-no-export-2.0])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([CMOCKA], [cmocka])
AC_CHECK_PROGS([PYTHON], [python3])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
