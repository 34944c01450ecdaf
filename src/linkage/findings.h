/* The parts of verdict_make that add to a verdict. Each is one file. */
#pragma once

#include "linkage/walk.h"

/* Takes the problem. The subject completes the finding's name. */
Finding *finding_add(Verdict *verdict, FindingKind kind, bool is_error, const char *subject,
                     char *problem);
/* What stands for a jar in a finding's name: the same for every version, where that is known. */
const char *finding_jar_name(const Jar *jar);

/* wording.c: the faults that the walk met */
void verdict_add_faults(Verdict *verdict, const Walk *walk);
/* Sets the caller and the path to those that led to a node. */
void finding_trace(Finding *finding, const Walk *walk, NodeId end);
/* versions.c: releases of Scala, Spark, Hadoop and Java that do not go together */
void verdict_add_versions(Verdict *verdict, const Sources *sources);
/* entries.c: the main class and the data sources, which the job asks for by name */
void verdict_add_entries(Verdict *verdict, const Walk *walk);
/* packages.c: sealed or signed packages that two jars share */
void verdict_add_split_packages(Verdict *verdict, const Walk *walk);
/* overlaps.c */
void verdict_add_overlaps(Verdict *verdict, World *world);

#define FIX_NOT_PROVIDED                                                                           \
    "Declare it as a normal dependency, or ship it with [dependencies] keep = %s."
