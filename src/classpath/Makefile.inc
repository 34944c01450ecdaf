libjarferry_a_SOURCES += \
	src/classpath/derived.c \
	src/classpath/derived.h \
	src/classpath/distribution.c \
	src/classpath/distribution.h \
	src/classpath/identify.c \
	src/classpath/identify.h \
	src/classpath/index.c \
	src/classpath/index.h \
	src/classpath/inspect.c \
	src/classpath/inspect.h \
	src/classpath/jar.c \
	src/classpath/jar.h \
	src/classpath/jar_set.c \
	src/classpath/jar_set.h \
	src/classpath/spark.c \
	src/classpath/spark.h \
	src/classpath/spark_home.c \
	src/classpath/spark_home.h
