jarferry_SOURCES += \
	src/cli/main.c \
	src/cli/report_isolation.h \
	src/cli/report_verdict.h
