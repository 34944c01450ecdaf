libjarferry_a_SOURCES += \
	src/jvm/bytecode.c \
	src/jvm/bytecode.h \
	src/jvm/classfile.c \
	src/jvm/classfile.h \
	src/jvm/cursor.h \
	src/jvm/jimage.c \
	src/jvm/jimage.h \
	src/jvm/manifest.c \
	src/jvm/manifest.h \
	src/jvm/names.c \
	src/jvm/names.h \
	src/jvm/properties.c \
	src/jvm/properties.h \
	src/jvm/signature.c \
	src/jvm/signature.h
