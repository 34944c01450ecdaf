dist_man_MANS = docs/jarferry.1 docs/jarferry.ini.5
EXTRA_DIST += docs

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(docdir)"
	$(INSTALL_DATA) $(top_srcdir)/docs/*.md "$(DESTDIR)$(docdir)"

uninstall-local:
	for page in $(top_srcdir)/docs/*.md; do rm -f "$(DESTDIR)$(docdir)/$${page##*/}"; done
