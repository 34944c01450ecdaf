jarferry_SOURCES += \
	src/cli/cmd_bundle.c \
	src/cli/cmd_conf.c \
	src/cli/cmd_init.c \
	src/cli/cmd_maven.c \
	src/cli/cmd_pack.c \
	src/cli/cmd_publish.c \
	src/cli/cmd_submit.c \
	src/cli/cmd_verify.c \
	src/cli/cmd_why.c \
	src/cli/command.c \
	src/cli/command.h \
	src/cli/console.c \
	src/cli/console.h \
	src/cli/main.c \
	src/cli/report_isolation.c \
	src/cli/report_isolation.h \
	src/cli/report_pack.c \
	src/cli/report_pack.h \
	src/cli/report_publish.c \
	src/cli/report_publish.h \
	src/cli/report_verdict.c \
	src/cli/report_verdict.h
