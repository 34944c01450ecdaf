libjarferry_a_SOURCES += \
	src/relocate/class.c \
	src/relocate/class.h \
	src/relocate/crossing.c \
	src/relocate/crossing.h \
	src/relocate/editor.c \
	src/relocate/editor.h \
	src/relocate/exposure.c \
	src/relocate/exposure.h \
	src/relocate/family.c \
	src/relocate/family.h \
	src/relocate/literals.c \
	src/relocate/literals.h \
	src/relocate/names.c \
	src/relocate/names.h \
	src/relocate/pickle.c \
	src/relocate/pickle.h \
	src/relocate/purpose.c \
	src/relocate/purpose.h \
	src/relocate/relocation.c \
	src/relocate/relocation.h \
	src/relocate/resource.c \
	src/relocate/resource.h \
	src/relocate/rewrite.c \
	src/relocate/rewrite.h \
	src/relocate/sites.c \
	src/relocate/sites.h
