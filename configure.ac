AC_INIT([jarferry], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([missing package: pkg-config])])

dnl JARFERRY_NEED(PREFIX, MODULE, DEBIAN-PACKAGE): all that is missing is named at once, below.
missing=
AC_DEFUN([JARFERRY_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing $3"])])
JARFERRY_NEED([GLIB], [glib-2.0 >= 2.68], [libglib2.0-dev])
JARFERRY_NEED([ZIP], [libzip >= 1.7], [libzip-dev])
JARFERRY_NEED([ARCHIVE], [libarchive >= 3.4], [libarchive-dev])
JARFERRY_NEED([INIH], [inih], [libinih-dev])
JARFERRY_NEED([CRYPTO], [libcrypto], [libssl-dev])
JARFERRY_NEED([DEFLATE], [libdeflate], [libdeflate-dev])
JARFERRY_NEED([JANSSON], [jansson >= 2.12], [libjansson-dev])
JARFERRY_NEED([CURL], [libcurl >= 7.68], [libcurl4-openssl-dev])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([missing packages, by their Debian names:$missing])])

dnl libcurl is loaded on demand, by src/deploy/http.c.
AC_SEARCH_LIBS([dlopen], [dl])

dnl Debian's inih lets a program raise the limit of 200 bytes a line.
AC_CHECK_DECLS([ini_max_line], [], [], [[#include <ini.h>]])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs libcmocka-dev])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [CHECKING_CFLAGS=-Werror])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [CHECKING_CFLAGS="$CHECKING_CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all"
       CHECKING_CFLAGS="$CHECKING_CFLAGS -fno-omit-frame-pointer"])
AC_SUBST([CHECKING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
