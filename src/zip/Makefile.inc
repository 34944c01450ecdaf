libjarferry_a_SOURCES += \
	src/zip/reader.h \
	src/zip/stored.h \
	src/zip/writer.h
