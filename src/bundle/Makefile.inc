libjarferry_a_SOURCES += \
	src/bundle/tarball.c \
	src/bundle/tarball.h \
	src/bundle/unpack.c \
	src/bundle/unpack.h
