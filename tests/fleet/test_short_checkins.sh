# shellcheck shell=bash
# Short check-ins on a real database, through several servers.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"

# begin_chain DEVICE [OPTION...]: a full check-in, whose chain is then in the file `chain`.
begin_chain() {
    check_in .accepted "$1" v1.img --bootloader 2 --chain chain "${@:2}"
}

# short FILTER [OPTION...]: the next check-in of that chain.
short() {
    expect 0 mock short "$port" 1 1 epoch1 v1.img --chain chain "${@:2}"
    expect_json "$1"
}

test_it_updates_the_report_and_takes_orders_through_any_server() {
    begin 1
    serve
    begin_chain 1
    short '.opened and (.come | not) and .threat == null' --battery 30
    expect_device 1 '.trusted and .battery == 30 and (.alarm | not)'
    serve
    short '.opened and (.come | not)' --threat 1 --raised --failure 2051
    expect_device 1 '.alarm and .threat == "elevated" and .last_failure == "service-cache"'
    expect 0 on_db threat low
    short '.threat == "low" and (.come | not)' --threat 1
    release v2.img
    short .come
    short .come
    begin_chain 1
    short '.opened and (.come | not)'
}

test_a_step_is_spent_for_every_server_even_one_that_is_killed() {
    begin 1
    serve
    begin_chain 1
    cp chain old
    short .opened
    kill -KILL "$server"
    serve
    cp chain new
    cp old chain
    short '.opened | not'
    cp new chain
    short .opened
}

test_two_servers_that_race_accept_one() {
    local first racers
    begin 1
    serve
    first=$port
    serve
    begin_chain 1
    for _ in 1 2 3 4 5 6; do
        cp chain twin
        mock short "$first" 1 1 epoch1 v1.img --chain twin >a.json &
        racers=$!
        mock short "$port" 1 1 epoch1 v1.img --chain chain >b.json
        wait "$racers"
        jq -es 'map(select(.opened)) | length == 1' a.json b.json >/dev/null || fail "not once"
    done
}

test_the_window_has_eight_steps() {
    begin 1
    serve
    begin_chain 1
    short .opened --skip 7
    short .opened --skip 7
    short '.opened | not' --skip 8
}

test_only_the_same_address_gets_an_answer_again_true_or_random() {
    begin 1
    serve
    begin_chain 1
    short '.opened and .same_again and (.same_elsewhere | not)' --repeat
    short '(.opened | not) and .same_again and (.same_elsewhere | not)' --repeat --skip 9
}

test_a_restore_revives_no_step() {
    begin 1
    serve
    begin_chain 1
    if [ "$BACKEND" = sqlite ]; then sql '.backup backup'; else dump >backup; fi
    cp chain old
    short .opened
    if [ "$BACKEND" = sqlite ]; then
        sql '.restore backup'
    else
        "$postgres_bin/psql" -qX --single-transaction -v ON_ERROR_STOP=1 -f backup "$db" >/dev/null
    fi
    cp old chain
    short '.opened | not'
    begin_chain 1
    short .opened
}

test_the_first_bootloader_gets_no_chain_and_a_revoked_device_loses_its_own() {
    begin 1
    serve
    check_in .accepted 1 v1.img --bootloader 1
    [ "$(sql "SELECT count(*) FROM reports WHERE chain > $(bytes "$(printf '%0510d' 0)")")" = 0 ] ||
        fail "it has a chain"
    begin_chain 1
    short .opened
    expect 0 on_db revoke devices/1
    short '.opened | not'
}

test_check_ins_that_arrive_together_share_a_transaction() {
    begin
    "$PQBOOT_BUILD/tests/batch_cases" "$db"
}

test_a_body_of_another_size_is_refused() {
    begin
    serve
    for size in 0 47 49; do
        head -c "$size" /dev/zero >body
        coap-client-notls -B 60 -m post -f body "coap://127.0.0.1:$port/short" 2>&1 | grep -q '^4\.00' ||
            fail "a body of $size bytes was not refused"
    done
}

run_tests
