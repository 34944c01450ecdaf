check_PROGRAMS += tests/unit/test_base tests/unit/test_formats
LDADD += $(CMOCKA_LIBS)
jarferry_LDADD = libjarferry.a $(LIBRARIES_USED)

check-unit: all $(check_PROGRAMS)
	@failed=0; for unit in $(check_PROGRAMS); do ./$$unit || failed=1; done; exit $$failed

check-cli: all
	JARFERRY=$(abs_builddir)/jarferry PYTHONDONTWRITEBYTECODE=1 \
		$(PYTEST) -q -p no:cacheprovider $(top_srcdir)/tests/cli

check-local: check-unit check-cli

bench: all
	JARFERRY=$(abs_builddir)/jarferry $(top_srcdir)/tests/bench/run $(BENCH)

PYTEST = pytest
.PHONY: check-unit check-cli bench

EXTRA_DIST += pytest.ini ruff.toml mypy.ini .clang-format .clang-tidy tests/conftest.py tests/run \
	tests/lint tests/checkstyle.xml tests/setup tests/support tests/cli tests/real tests/bench \
	tests/unit/unit.h examples

dist-hook: dist-without-leftovers
dist-without-leftovers:
	find $(distdir) -type d \( -name __pycache__ -o -name target -o -name build -o -name .gradle \) \
		-prune -exec rm -rf {} +
.PHONY: dist-without-leftovers
