libjarferry_a_SOURCES += \
	src/zip/entries.c \
	src/zip/entries.h \
	src/zip/reader.c \
	src/zip/reader.h \
	src/zip/sink.c \
	src/zip/sink.h \
	src/zip/source.c \
	src/zip/source.h \
	src/zip/stored.c \
	src/zip/stored.h \
	src/zip/streamed.c \
	src/zip/streamed.h \
	src/zip/writer.c \
	src/zip/writer.h
