#!/bin/sh
# Writes the page's files as the C arrays of assets.h.
#
#   embed.sh FOLDER FILE... >assets.c
#
# The scripts become one, in the order given, so a module must follow those that it imports.
set -eu
export LC_ALL=C

cd "$1"
shift

# array NAME EXTENSION SED_SCRIPT FILE...
array() {
    echo "const unsigned char $1[] = {"
    extension=$2 edit=$3
    shift 3
    for file; do
        case $file in
        *."$extension")
            test -r "$file" || { echo "embed.sh: cannot read $file" >&2 && exit 1; }
            # A browser drops carriage returns before it checks a script against its hash.
            tr -d '\r' <"$file" | sed "$edit" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
            ;;
        esac
    done
    echo '0};'
}

echo '#include "formats/html/assets.h"'
array html_page_template html '' "$@"
array html_page_style css '' "$@"
array html_page_script js '/^import .*;$/d; s/^export //' "$@"
