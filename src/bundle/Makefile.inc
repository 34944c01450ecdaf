libjarferry_a_SOURCES += \
	src/bundle/unpack.c \
	src/bundle/unpack.h
