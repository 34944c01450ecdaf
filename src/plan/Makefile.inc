libjarferry_a_SOURCES += \
	src/plan/isolation.h \
	src/plan/plan.h \
	src/plan/review.h
