jarferry_SOURCES += \
	src/cli/main.c
