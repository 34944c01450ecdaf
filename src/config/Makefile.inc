libjarferry_a_SOURCES += \
	src/config/build.h \
	src/config/coordinates.h \
	src/config/description.c \
	src/config/description.h \
	src/config/settings.h
