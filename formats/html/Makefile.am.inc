core_sources += \
	formats/html/allocations.c \
	formats/html/analyses.c \
	formats/html/assets.h \
	formats/html/heap_history.c \
	formats/html/html.c \
	formats/html/names.c formats/html/names.h \
	formats/html/report.h \
	formats/html/scopes.c \
	formats/html/selection.c formats/html/selection.h \
	formats/html/summary.c \
	formats/html/timeline.c

# They are joined in this order, so a script follows those that it imports.
html_page_files = \
	formats/html/page/index.html \
	formats/html/page/page.css \
	formats/html/page/controls.css \
	formats/html/page/tables.css \
	formats/html/page/graphs.css \
	formats/html/page/axis.css \
	formats/html/page/dom.js \
	formats/html/page/lists.js \
	formats/html/page/units.js \
	formats/html/page/report.js \
	formats/html/page/filters.js \
	formats/html/page/address.js \
	formats/html/page/widgets.js \
	formats/html/page/search.js \
	formats/html/page/fields.js \
	formats/html/page/notices.js \
	formats/html/page/table_cells.js \
	formats/html/page/tree_table.js \
	formats/html/page/steps.js \
	formats/html/page/narrowed.js \
	formats/html/page/profile.js \
	formats/html/page/missing.js \
	formats/html/page/colours.js \
	formats/html/page/method_links.js \
	formats/html/page/flame_layout.js \
	formats/html/page/flame_search.js \
	formats/html/page/flame.js \
	formats/html/page/measures.js \
	formats/html/page/top_down.js \
	formats/html/page/bottom_up.js \
	formats/html/page/call_tree.js \
	formats/html/page/allocations.js \
	formats/html/page/chart.js \
	formats/html/page/heap_size.js \
	formats/html/page/activity.js \
	formats/html/page/lanes.js \
	formats/html/page/axis.js \
	formats/html/page/analysis.js \
	formats/html/page/heap.js \
	formats/html/page/slow_calls.js \
	formats/html/page/findings.js \
	formats/html/page/overview.js \
	formats/html/page/main.js

core_generated_sources += formats/html/assets.c
CLEANFILES += formats/html/assets.c
EXTRA_DIST += formats/html/embed.sh $(html_page_files)

formats/html/assets.c: formats/html/embed.sh $(html_page_files) Makefile
	$(AM_V_GEN)$(MKDIR_P) formats/html && \
	$(SHELL) '$(srcdir)/formats/html/embed.sh' '$(srcdir)' $(html_page_files) >$@.tmp && \
	mv $@.tmp $@
