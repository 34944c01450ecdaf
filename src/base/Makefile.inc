libjarferry_a_SOURCES += \
	src/base/cache.c \
	src/base/cache.h \
	src/base/digest.c \
	src/base/digest.h \
	src/base/environment.c \
	src/base/environment.h \
	src/base/error.c \
	src/base/error.h \
	src/base/file.c \
	src/base/file.h \
	src/base/known.c \
	src/base/known.h \
	src/base/limits.h \
	src/base/parallel.c \
	src/base/parallel.h \
	src/base/progress.c \
	src/base/progress.h \
	src/base/prune.c \
	src/base/prune.h \
	src/base/stamp.c \
	src/base/stamp.h \
	src/base/text.c \
	src/base/text.h
