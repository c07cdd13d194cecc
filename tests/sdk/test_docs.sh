#!/usr/bin/env bash
# The pages that are installed with the SDK agree with the product.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

test_every_reason_is_listed_as_the_header_defines_it() {
    printf '%s\n' '#include "pqboot/reason.h"' '#define ROW(s, number, name, text) @number name text' \
        'PQB_REASONS(ROW)' | cc -E -P -I "$PQBOOT_SOURCE/include" - | tr '@' '\n' |
        sed -n 's/^\(0x....\) "\(.*\)" "\(.*\)" *$/| \1 | \2 | \u\3. |/p' |
        LC_ALL=C sort >wanted
    grep -q image-absent wanted
    tr -d '`' <"$PQBOOT_SOURCE/docs/reference/reasons.md" | grep '^| 0x' | diff wanted -
}

# anchors PAGE: what may follow the '#' of a link to it.
anchors() {
    sed -n '/^#\+ /{s/^#* //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$1"
}

test_every_link_leads_somewhere() {
    local page link target
    for page in "$PQBOOT_SOURCE"/{README.md,docs/*.md,docs/*/*.md}; do
        while read -r link; do
            target=${link%%#*}
            target=$(dirname "$page")/${target:-$(basename "$page")}
            [ -e "$target" ] || fail "$page links to $link"
            if [[ $link == *'#'* ]]; then
                anchors "$target" >found
                grep -qxF -- "${link#*#}" found || fail "$page links to $link"
            fi
        done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
    done
}

run_tests
