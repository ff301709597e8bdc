core_sources += \
	lib/profile/profile.c lib/profile/profile.h \
	lib/profile/profile_finish.c \
	lib/profile/profile_state.h
