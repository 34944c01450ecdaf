/* What the Maven profile hands over, turned into a build description.
 *
 * The module's own facts come as lines of KEY=VALUE. For its dependencies, exec-maven-plugin has
 * one way to pass a list of any length: the manifest of a scratch jar. The profile has it put the
 * files of all scopes in Class-Path, and Maven's list of the same artifacts,
 * "[group:name:type[:classifier]:version:scope, ...]", in Main-Class. */
#pragma once

#include "base/error.h"

/* NULL if it is absent, or is a property that Maven does not have. */
char *maven_call_fact(const char *facts, const char *key);
/* False for a module that makes no jar, such as a parent. */
bool maven_call_has_jar(const char *facts);
/* Writes the description into the module's build folder, and returns its path. */
char *maven_call_describe(const char *facts, const char *scratch_jar, GError **error);
/* The jarferry.ini in the current folder, or else the nearest above it that is beside a pom. */
char *maven_call_find_settings(void);
