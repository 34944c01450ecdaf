# `make release` builds with Maven, and `make release JARFERRY_BUILD=gradle` with Gradle.
JARFERRY ?= jarferry
JARFERRY_BUILD ?= maven
include jarferry.mk

# Your own project would run this once, and commit what it writes.
jarferry.mk:
	"$(JARFERRY)" init --make
