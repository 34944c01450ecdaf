# The files in EMBEDDED reach the binary through templates.h.
EMBEDDED =
EMBEDDED += templates/fragment.conf

BUILT_SOURCES += templates.h
CLEANFILES += templates.h
EXTRA_DIST += templates/embed $(EMBEDDED)

templates.h: templates/embed $(EMBEDDED) Makefile
	$(AM_V_GEN)(cd $(top_srcdir) && $(SHELL) templates/embed $(EMBEDDED)) >$@.new && mv $@.new $@

dist_pkgdata_DATA = templates/jarferry.ini templates/jarferry.mk templates/maven-profile.xml
EMBEDDED += $(dist_pkgdata_DATA) gradle-shim/load.gradle $(dist_gradlesrc_DATA)
