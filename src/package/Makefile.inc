libjarferry_a_SOURCES += \
	src/package/archives.c \
	src/package/archives.h \
	src/package/describe.c \
	src/package/describe.h \
	src/package/fragment.c \
	src/package/fragment.h \
	src/package/input_list.c \
	src/package/input_list.h \
	src/package/journal.c \
	src/package/journal.h \
	src/package/needs.c \
	src/package/needs.h \
	src/package/output.c \
	src/package/output.h \
	src/package/package.c \
	src/package/package.h \
	src/package/record.c \
	src/package/record.h \
	src/package/shipment.c \
	src/package/shipment.h \
	src/package/thin_jar.c \
	src/package/thin_jar.h \
	src/package/verify.c \
	src/package/verify.h \
	src/package/verify_archive.c \
	src/package/why.c \
	src/package/why.h
