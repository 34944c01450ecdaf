libjarferry_a_SOURCES += \
	src/jvm/bytecode.c \
	src/jvm/bytecode.h \
	src/jvm/classfile.c \
	src/jvm/classfile.h \
	src/jvm/cursor.h \
	src/jvm/manifest.c \
	src/jvm/manifest.h \
	src/jvm/properties.c \
	src/jvm/properties.h
