dist_man_MANS += docs/libmprof.3

EXTRA_DIST += $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/docs/,*.md *.png examples/*.c)))
