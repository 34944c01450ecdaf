# Each tests/fuzz/fuzz_NAME.c is a target. FUZZED lists the sources that the targets call.
FUZZED = src/jvm/*.c src/config/*.c src/linkage/outline*.c src/base/digest.c src/base/error.c \
	src/base/file.c src/base/progress.c src/base/stamp.c src/base/text.c \
	src/relocate/class.c src/relocate/editor.c src/relocate/literals.c src/relocate/names.c \
	src/relocate/pickle.c src/relocate/purpose.c src/relocate/relocation.c \
	src/relocate/resource.c src/relocate/sites.c

check-fuzz: config.h $(BUILT_SOURCES)
	FUZZ_CFLAGS='$(DEFS) -I. -D_GNU_SOURCE $(GLIB_CFLAGS) $(INIH_CFLAGS) $(JANSSON_CFLAGS)' \
		LIBS='$(LIBRARIES_USED)' FUZZED='$(FUZZED)' $(top_srcdir)/tests/fuzz/run $(FUZZ)
.PHONY: check-fuzz

EXTRA_DIST += tests/fuzz

clean-local: clean-fuzz
clean-fuzz:
	rm -rf fuzz
.PHONY: clean-fuzz
