/* The steps of plan_make, in their order. Each is one file. */
#pragma once

#include "plan/plan.h"

/* layout.c */
bool plan_choose_layout(Plan *plan, GError **error);
/* inputs.c: an identified item for everything that the build names */
bool plan_gather(Plan *plan, const Build *build, KnownFiles *known, GError **error);
/* files.c: the settings' files, archives and native libraries */
bool plan_gather_files(Plan *plan, KnownFiles *known, GError **error);
/* application.c */
bool plan_study_application(Plan *plan, const Build *build, GError **error);
/* fates.c */
bool plan_decide_fates(Plan *plan, GError **error);
/* The review comes here. */
/* startup.c */
bool plan_place_startup_jars(Plan *plan, GError **error);
/* names.c */
bool plan_give_names(Plan *plan, GError **error);
/* layout.c again */
bool plan_check_links(Plan *plan, GError **error);
