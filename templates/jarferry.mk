# `make release` builds and packs each Spark job, verifies it, and bundles it into release/.
# Commit this file. `jarferry init` brings it up to date; set these in the Makefile that includes it.

JARFERRY ?= jarferry
# The folders of the projects that are jobs.
JARFERRY_JOBS ?= .
# gradle, maven, or the name of a rule jarferry-build-NAME of your own.
JARFERRY_BUILD ?= $(if $(wildcard settings.gradle settings.gradle.kts),gradle,maven)
# Where that leaves jarferry's output, from a job's folder.
JARFERRY_OUT ?= $(if $(filter gradle,$(JARFERRY_BUILD)),build,target)/jarferry
GRADLE ?= $(if $(wildcard gradlew),./gradlew,gradle)
MVN ?= $(if $(wildcard mvnw),./mvnw,mvn)
RELEASE_DIR ?= release
# tar.gz or tar.zst
RELEASE_FORMAT ?= tar.gz

# The shims run the same binary, from other folders.
override JARFERRY := $(if $(filter ./% ../%,$(JARFERRY)),$(CURDIR)/)$(JARFERRY)
export JARFERRY

.PHONY: release jarferry-build-gradle jarferry-build-maven

# bundle verifies the folder first, and names the file after the job's jar.
release: jarferry-build-$(JARFERRY_BUILD)
	@for job in $(JARFERRY_JOBS); do \
		"$$JARFERRY" bundle "$$job/$(JARFERRY_OUT)" \
			--out "$(RELEASE_DIR)/{name}.$(RELEASE_FORMAT)" || exit; \
	done

jarferry-build-gradle:
	$(GRADLE) build

jarferry-build-maven:
	$(MVN) --batch-mode package
