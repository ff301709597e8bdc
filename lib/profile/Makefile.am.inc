core_sources += \
	lib/profile/core_waits.c lib/profile/core_waits.h \
	lib/profile/probe_cost.c lib/profile/probe_cost.h \
	lib/profile/profile.c lib/profile/profile.h \
	lib/profile/profile_finish.c \
	lib/profile/profile_state.h \
	lib/profile/time_parts.c \
	lib/profile/timeline.c lib/profile/timeline.h \
	lib/profile/timeline_parts.c
