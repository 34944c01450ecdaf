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

completiondir = $(datadir)/bash-completion/completions
completion_DATA = completion/jarferry
CLEANFILES += $(completion_DATA)
EXTRA_DIST += templates/completion.bash

# bash-completion looks for a file with the command's name.
completion/jarferry: templates/completion.bash
	$(AM_V_GEN)$(MKDIR_P) completion && cp -f $(top_srcdir)/templates/completion.bash $@
