libjarferry_a_SOURCES += \
	src/classpath/derived.h \
	src/classpath/identify.h \
	src/classpath/index.h \
	src/classpath/jar.h \
	src/classpath/jar_set.h \
	src/classpath/spark.h
