libjarferry_a_SOURCES += \
	src/config/build.c \
	src/config/build.h \
	src/config/coordinates.c \
	src/config/coordinates.h \
	src/config/description.c \
	src/config/description.h \
	src/config/ini.c \
	src/config/ini.h \
	src/config/keys.c \
	src/config/keys.h \
	src/config/maven_call.c \
	src/config/maven_call.h \
	src/config/settings.c \
	src/config/settings.h \
	src/config/spark_conf.c \
	src/config/spark_conf.h \
	src/config/store_url.c \
	src/config/store_url.h
