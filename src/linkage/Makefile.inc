libjarferry_a_SOURCES += \
	src/linkage/verdict.h
