EXTRA_DIST += windows/build-dependencies windows/configure-mingw windows/make-zip
windows_name = $(PACKAGE)-$(VERSION)-windows-x64
CLEANFILES += $(windows_name).zip

.PHONY: dist-windows
if WINDOWS
dist-windows: all
	@STRIP='$(STRIP)' OBJDUMP='$(OBJDUMP)' $(SHELL) '$(top_srcdir)/windows/make-zip' $(windows_name) \
		'$(top_srcdir)' '$(GLIB_PREFIX)'
else
# Cross-builds a copy of the source.
dist-windows:
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=mingw
	mingw/windows/configure-mingw mingw CFLAGS=-O2
	$(MAKE) $(AM_MAKEFLAGS) -C mingw dist-windows
	mv mingw/$(windows_name).zip . && rm -rf mingw
endif
