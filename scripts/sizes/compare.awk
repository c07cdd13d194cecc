# Compares the figures of the second file with those recorded in the first. See scripts/figures.
NR == FNR { if ($1 !~ /^(#|format|compiler)$/) recorded[$1] = $2; next }

!($1 in recorded) { print $1 " is " $2 ", and is not recorded yet"; next }

{
    if ($2 > 1.02 * recorded[$1]) {
        print $1 " has grown from " recorded[$1] " to " $2
        failed = 1
    }
    delete recorded[$1]
}

END {
    for (name in recorded) {
        print name " is no longer measured"
        failed = 1
    }
    print failed ? "If that is meant, run scripts/figures --record." : "No figure has grown by over 2 %."
    exit failed
}
