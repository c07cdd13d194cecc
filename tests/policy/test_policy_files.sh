#!/usr/bin/env bash
# Policy files: the shipped ones, as people save them, and the mistakes that they make.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

shipped=$PQBOOT_SOURCE/policies/default.ini

# expect_tables NAME TEXT: the cold and warm tables of each threat level, in short.
expect_tables() {
    expect 0 pqboot policy check "$1" --json
    expect_json "[.tables[][] | map(\"\(.mode)@\(.from)\") | join(\" \")] | join(\", \") == \"$2\""
    expect_json '.update == {install_from: 30, checkin_from: 20, trial_wakes: 16, watchdog: 10}'
}

test_shipped_policies_hold_their_tables() {
    local low="pqc@90 hybrid@65 classical@0" elevated="pqc@65 hybrid@0"
    expect_tables paper "$low, $low, $elevated, $elevated, pqc@0, pqc@0"
    expect_json '.hysteresis == 0 and .audit == null and .budget == null'
    expect_tables Strict "pqc@0, pqc@0, pqc@0, pqc@0, pqc@0, pqc@0"
    expect_json '.allow_sealed == false and .budget == null'
    elevated="pqc@60 hybrid@0"
    expect_tables default "hybrid@30 sealed@0, sealed@0, $elevated, $elevated, pqc@0, pqc@0"
    expect_json '.audit == {every: 32, mode: "pqc", from: 30}'
    expect_json '.budget == {unit: "percent", rate: 25, burst: 300, start: 100}'
}

test_check_prints_the_decision_table() {
    expect 0 pqboot policy check --policy paper
    grep -qE '^ +65- 89 % +hybrid$' out
    grep -qE '^ +0- 64 % +classical \(floor\)$' out
    expect_error 2 "name the policy once" pqboot policy check paper --policy strict
}

test_check_warns_of_an_audit_that_never_fits() {
    sed -E 's/^(burst|start) = .*/\1 = 99%/' "$shipped" >p.ini
    expect_error 0 "warning: a burst under 100 % never pays" pqboot policy check p.ini
}

# limited WAKES NAME: the shipped policy with these, as p.ini.
limited() {
    sed "s/^wakes = .*/wakes = $1/; s/^name = .*/name = $2/" "$shipped" >p.ini
}

test_a_tickets_limit_is_kept_beside_the_name() {
    expect 0 pqboot policy check paper --json
    expect_json '.ticket.wakes == 512'
    limited '65535 wakes' twelve-chars
    expect 0 pqboot policy check p.ini --json
    expect_json '.ticket.wakes == 65535 and .name == "twelve-chars"'
    limited 0 none
    expect 0 pqboot policy check p.ini
    grep -q '^Ticket *none' out
    limited 512 nineteen-characters
    expect 0 pqboot policy check p.ini
    limited 64 sixteen-letters.
    expect_error 2 "at most 15 characters" pqboot policy check p.ini
    limited 65536 short
    expect_error 2 "from 0 to 65535" pqboot policy check p.ini
}

test_show_prints_the_file_to_copy() {
    expect 0 pqboot policy show default
    cmp out "$shipped"
    expect_error 2 "not a shipped policy" pqboot policy show ../policies/default
}

# same COMMAND...: the shipped file, put through this filter, gives the same policy.
same() {
    "$@" <"$shipped" >p.ini
    ! cmp -s p.ini "$shipped" || fail "$* changed nothing"
    expect 0 pqboot policy check p.ini --json
    cmp -s out clean || fail "$* gave $(cat out)"
}

test_files_as_people_save_them_give_the_same_policy() {
    pqboot policy check --json >clean
    same sed 's/$/\r/'
    same tr '\n' '\r'
    same sed '1s/^/\xEF\xBB\xBF/'
    same sed '1s/$/ caf\xE9/'
    same sed '1s/$/ \x93quoted\x94/; s/%/\xA0%/'
    same head -c -1
    same sed '/^name/!s/.*/\U&/'
    same sed 's/^/\t  /; s/$/  \n/'
    same sed 's/$/ ; why/'
    same sed 's/$/\t# why/'
    same sed "1s/\$/$(printf '%05000d' 0)/"
    same sed 's/%/ %/'
    same sed 's/%/\xC2\xA0%/'
    same sed 's/%/,0%/'
    same sed '/from/s/%//'
    same sed 's/ = /: /'
    same sed -E 's/ = (.*)/="\1"/'
    same sed 's/_from/ from/; s/allow_/allow-/; s/^\[low\.\(....\)/[ low \1 /'
    same sed '/^hybrid_from/{h;d}; /^floor = sealed/{G;x;s/.*//;x}'
    same sed 's/= 10 s/= 10S/; s/= yes/= true/'
    same sed '/^format/d; /^\[update/Q'
}

test_a_budget_may_be_given_as_energy() {
    sed 's/^rate.*/rate = 800 \xB5J/; s/^burst.*/burst = 1,5 J/; s/^start.*/start = 2.5mJ/' \
        "$shipped" >p.ini
    expect 0 pqboot policy check p.ini --json
    expect_json '.budget == {unit: "microjoules", rate: 800, burst: 1500000, start: 2500}'
}

test_a_wake_of_its_own_replaces_the_general_table() {
    printf '[elevated.cold]\nfloor = pqc\n' | cat "$shipped" - >p.ini
    expect 0 pqboot policy check p.ini --json
    expect_json '.tables.elevated | .cold == [{from: 0, mode: "pqc"}] and (.warm | length) == 2'
}

# refused EDIT PATTERN TEXT: after this sed edit, the last line that matches is refused with TEXT.
refused() {
    sed "$1" "$shipped" >p.ini
    local line
    line=$(grep -an -- "$2" p.ini | tail -1 | cut -d: -f1)
    expect_error 2 "p.ini:$line: $3" pqboot policy check p.ini
}

test_an_inconsistent_policy_is_refused_with_its_line() {
    refused 's/^pqc_from/classical_from/' ^classical "classical is under this table's floor"
    refused '/^hybrid_from/a pqc_from = 20' ^hybrid "a fuller battery would get hybrid"
    refused '/^hybrid_from/a pqc_from = 30' '^pqc_from = 30' "this band starts at the same"
    refused 's/^floor = pqc/floor = hybrid/' '^floor = hybrid' \
        "a higher threat would get a weaker mode: at 60 % battery [high] has hybrid"
    refused 's/^hybrid_from = 30/pqc_from = 59/' '^floor = hybrid' "a higher threat"
    refused 's/^allow_sealed.*/allow_sealed = no/; 0,/^floor = sealed/s//floor = classical/' \
        '^floor = sealed' "sealed is forbidden"
    refused 's/^mode = pqc/mode = sealed/' ^mode "an audit verifies a signature"
    refused 's/^rate = 25/rate = 301/' ^rate "rate is more than burst"
    refused 's/^start = 100/start = 301/' ^start "start is more than burst"
    refused 's/^burst = 300%/burst = 3 mJ/' ^burst "give rate, burst and start all in percent"
}

test_an_unknown_word_is_refused_with_its_line() {
    refused 's/^hysteresis/hysterisis/' ^hysterisis "unknown key 'hysterisis' in [policy]"
    refused 's/^pqc_from/quantum_from/' ^quantum "unknown key 'quantum_from' in [elevated]"
    refused 's/^floor = pqc/floor = rsa/' rsa "unknown mode 'rsa'"
    refused 's/^\[high/[severe/' severe "unknown section [severe]"
    refused 's/^\[low.warm/[low.hot/' low.hot "unknown section [low.hot]"
    refused 's/^format = 1/colour = red\nformat = 2/' ^format "format 2 needs a newer pqboot"
}

test_a_bad_value_is_refused_with_its_line() {
    refused 's/^pqc_from = 60/pqc_from = 140/' 140 "pqc_from: '140%' is not a whole percentage"
    refused 's/^pqc_from = 60%/pqc_from = 0,6/' 0,6 "pqc_from: '0,6' is not a whole percentage"
    refused 's/^rate = 25%/rate = 25/' ^rate "rate: '25' is not an amount with its unit"
    refused 's/^every = 32/every = 1,000/' ^every "every: '1,000 wakes' is ambiguous"
    refused 's/^watchdog = 10/watchdog = 2001/' ^watchdog "watchdog: '2001 s' is not"
    refused 's/^watchdog = 10/watchdog = 0/' ^watchdog "watchdog: '0 s' is not"
    refused 's/= yes/= maybe/' maybe "allow_sealed: 'maybe' is not yes or no"
    refused 's/^name = .*/name = twenty-letters-or-so/' ^name "the name must be 1 to 19"
    refused 's/^name = .*/name =/' ^name "the name must be 1 to 19"
    refused 's/^name = .*/name = a\x1Bb/' ^name "the name must be 1 to 19 printable ASCII"
}

test_a_broken_layout_is_refused_with_its_line() {
    refused '/^rate/a RATE = 5%' ^RATE "'rate' is already given on line"
    refused '/^watchdog/a [low cold]\npqc_from = 90' 'low cold' "this table is already given"
    refused '/^watchdog/a [low]\nfloor = sealed' '^\[low]' "[low] would never apply"
    refused '/^floor = hybrid/d' '^\[elevated' "[elevated] has no floor"
    refused '/^burst/d' '^\[budget' "[budget] needs 'burst'"
    refused '/^every/d' '^\[audit' "[audit] needs 'every'"
    refused '/^\[policy/d' ^format "'format' is not under a heading"
    refused 's/^rate =/rate/' ^rate "expected 'key = value'"
    refused 's/^\[high]/[high/' '^\[high' "a heading is written"
    refused 's/^\[high]/[high] floor = pqc/' '^\[high' "a heading is written"
    refused "s/^rate = /&$(printf '%0200d' 0)/" ^rate "the line is longer than 190 bytes"
    refused '/^floor = pqc/a pqc_from=40\nhybrid_from=30\nclassical_from=20\nsealed_from=10' \
        ^sealed_from "a table has at most 3 bands"
}

test_what_is_not_a_policy_is_refused() {
    expect_error 2 "nowhere: no such file, and not a shipped policy" pqboot policy check nowhere
    expect_error 2 ".: cannot read" pqboot policy check .
    : >p.ini
    expect_error 2 "p.ini: a table is missing; add [low]" pqboot policy check p.ini
    printf '[policy]\0' >p.ini
    expect_error 2 "p.ini: it has zero bytes" pqboot policy check p.ini
    iconv -t UTF-16 "$shipped" >p.ini
    expect_error 2 "it is UTF-16 or not text; save it as UTF-8" pqboot policy check p.ini
    truncate -s 1G p.ini
    expect_error 2 "p.ini: larger than the limit" pqboot policy check p.ini
    seq -f 'key%g = 1' 300 >p.ini
    expect_error 2 "p.ini:257: there are more than 256 keys" pqboot policy check p.ini --json
    expect_json '.error | startswith("p.ini:257:")'
}

run_tests
