# One non-recursive build. Each folder lists its own files in a Makefile.inc.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/src $(GLIB_CFLAGS) $(ZIP_CFLAGS) $(ARCHIVE_CFLAGS) \
	$(INIH_CFLAGS) $(CRYPTO_CFLAGS) $(DEFLATE_CFLAGS) $(JANSSON_CFLAGS) $(CURL_CFLAGS) \
	$(CMOCKA_CFLAGS) -DPKGDATADIR='"$(pkgdatadir)"'
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes \
	$(CHECKING_CFLAGS)
LIBRARIES_USED = $(GLIB_LIBS) $(ZIP_LIBS) $(ARCHIVE_LIBS) $(INIH_LIBS) $(CRYPTO_LIBS) \
	$(DEFLATE_LIBS) $(JANSSON_LIBS)
LDADD = libjarferry.a $(LIBRARIES_USED)
ARFLAGS = cr

bin_PROGRAMS = jarferry
noinst_LIBRARIES = libjarferry.a
jarferry_SOURCES =
libjarferry_a_SOURCES =
check_PROGRAMS =
BUILT_SOURCES = source_checksum.h
CLEANFILES = source_checksum.h
EXTRA_DIST =

include src/base/Makefile.inc
include src/zip/Makefile.inc
include src/bundle/Makefile.inc
include src/jvm/Makefile.inc
include src/config/Makefile.inc
include src/classpath/Makefile.inc
include src/linkage/Makefile.inc
include src/relocate/Makefile.inc
include src/plan/Makefile.inc
include src/package/Makefile.inc
include src/deploy/Makefile.inc
include src/adopt/Makefile.inc
include src/cli/Makefile.inc
include gradle-shim/Makefile.inc
include templates/Makefile.inc
include docs/Makefile.inc
include tests/Makefile.inc
include tests/fuzz/Makefile.inc
include release.am

# Cached results are valid only for the code that made them.
source_checksum.h: $(libjarferry_a_SOURCES)
	$(AM_V_GEN)(cd $(top_srcdir) && cat $(libjarferry_a_SOURCES)) | cksum | \
		sed 's/^\([0-9]*\).*/#define SOURCE_CHECKSUM \1U/' >$@
