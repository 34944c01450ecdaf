libjarferry_a_SOURCES += \
	src/plan/application.c \
	src/plan/fates.c \
	src/plan/files.c \
	src/plan/inputs.c \
	src/plan/isolation.c \
	src/plan/isolation.h \
	src/plan/isolation_apply.c \
	src/plan/isolation_forecast.c \
	src/plan/isolation_forecast.h \
	src/plan/isolation_memory.c \
	src/plan/isolation_record.c \
	src/plan/isolation_safety.c \
	src/plan/isolation_state.h \
	src/plan/item.c \
	src/plan/layout.c \
	src/plan/layout.h \
	src/plan/names.c \
	src/plan/plan.c \
	src/plan/plan.h \
	src/plan/review.c \
	src/plan/review.h \
	src/plan/review_json.c \
	src/plan/startup.c \
	src/plan/startup.h \
	src/plan/steps.h \
	src/plan/supply.c \
	src/plan/supply.h
