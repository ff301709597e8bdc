dist_man_MANS += docs/mlpd2clrprof.1 docs/libmprof.3

EXTRA_DIST += $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/docs/,*.md *.png examples/*.c)))
