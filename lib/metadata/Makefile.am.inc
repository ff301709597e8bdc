core_sources += \
	lib/metadata/assemblies.c lib/metadata/assemblies.h \
	lib/metadata/layout.c \
	lib/metadata/metadata.h \
	lib/metadata/methods.c \
	lib/metadata/pdb.c lib/metadata/pdb.h \
	lib/metadata/pe.c lib/metadata/pe.h \
	lib/metadata/span.h \
	lib/metadata/tables.c lib/metadata/tables.h \
	lib/metadata/type_names.c lib/metadata/type_names.h \
	lib/metadata/types.c lib/metadata/types.h
