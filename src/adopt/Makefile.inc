libjarferry_a_SOURCES += \
	src/adopt/adoption.c \
	src/adopt/adoption.h \
	src/adopt/gradle.c \
	src/adopt/gradle.h \
	src/adopt/gradle_script.c \
	src/adopt/gradle_script.h \
	src/adopt/init.c \
	src/adopt/init.h \
	src/adopt/jobs.c \
	src/adopt/jobs.h \
	src/adopt/maven.c \
	src/adopt/maven.h \
	src/adopt/pom.c \
	src/adopt/pom.h \
	src/adopt/source.c \
	src/adopt/source.h
