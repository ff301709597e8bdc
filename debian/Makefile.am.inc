EXTRA_DIST += debian/control debian/rules debian/libmprof-dev.install debian/libmprof1.install \
	debian/mlpd2clrprof.docs debian/mlpd2clrprof.install

# Builds the packages in deb/, from the files of the tarball. The changelog and the copyright file
# are made here, so that the version and the licence each stand in one place.
.PHONY: deb clean-deb
deb: clean-deb
	$(MKDIR_P) deb
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=deb/$(distdir)
	cd deb/$(distdir) && cp LICENSE debian/copyright && \
	printf '%s (%s) unstable; urgency=medium\n\n  * %s\n\n -- %s  %s\n' $(PACKAGE) $(VERSION) \
		'See NEWS in the documents of mlpd2clrprof.' \
		"$$(sed -n 's/^Maintainer: //p' debian/control)" "$$(date -R -r NEWS)" >debian/changelog && \
	MAKEFLAGS= DEB_BUILD_OPTIONS="noautodbgsym $$DEB_BUILD_OPTIONS" dpkg-buildpackage --build=binary --no-sign
	rm -rf deb/$(distdir)

clean-local: clean-deb
clean-deb:
	rm -rf deb
