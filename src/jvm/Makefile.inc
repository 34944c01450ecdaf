libjarferry_a_SOURCES += \
	src/jvm/manifest.h \
	src/jvm/properties.h
