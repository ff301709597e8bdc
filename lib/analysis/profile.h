/* Adds events up by call path, into an mprof_profile. */
#ifndef ANALYSIS_PROFILE_H
#define ANALYSIS_PROFILE_H

#include "lib/analysis/growth.h"

#include <mprof/profile.h>
#include <mprof/reader.h>

/* What the analyses may use beyond the public struct. */
budget *profile_budget(const mprof_profile *profile);
/* NULL without MPROF_NEED_LEAKS, or if the log has no heap shot. */
const growth *profile_growth(const mprof_profile *profile);

#endif
