#!/usr/bin/env bash
# `run --gdb`, with a real gdb.
# shellcheck source=tests/sdk/project.sh
. "$PQBOOT_SOURCE/tests/sdk/project.sh"
needs gdb-multiarch

cd "$scratch"
project C 'foreach(board qemu-virt qemu-virt64 qemu-sifive-u)' \
    "app(\${board} SOURCES \"$programs/debugged.c\" BOARD \${board})" 'endforeach()'
expect 0 cmake --build build
apps=$scratch/build

# start [OPTION]...: runs the device in the background, and sets `port`.
start() {
    rm -f console
    timeout 120 "$PQBOOT" run device --json --gdb 0 "$@" >report 2>console &
    runner=$!
    trap 'kill "$runner" 2>/dev/null || true' EXIT
    until port=$(grep -soP 'waiting for gdb on 127.0.0.1:\K\d+' console); do
        kill -0 "$runner" || fail "it did not listen: $(cat console)"
        sleep 0.05
    done
}

# debug ELF COMMAND...: one session, whose output is in `session`.
debug() {
    printf '%s\n' 'set remotetimeout 300' 'set confirm off' "target remote 127.0.0.1:$port" "${@:2}" >commands
    timeout 120 gdb-multiarch -nx -batch -x commands "$1" >session 2>&1 || fail "gdb: $(cat session)"
}

# ends STATUS FILTER: the run's status, and what is true of the list of its reports.
ends() {
    local status=0
    wait "$runner" || status=$?
    [ $status -eq "$1" ] || fail "it ended with $status: $(cat console report)"
    jq -es "$2" report >/dev/null || fail "not true: $2, of $(cat report)"
}

saw() {
    grep -qE -- "$1" session || fail "gdb did not say '$1': $(cat session)"
}

# on_trial BOARD: a device whose next boot installs the application, with a watchdog of 1 s.
on_trial() {
    local hello=$PQBOOT_BUILD/examples/$1/hello.bin
    [ -f "$hello" ] || hello=$PQBOOT_BUILD/examples/hello.bin
    sed 's/^watchdog *=.*/watchdog = 1 s/' "$prefix/share/pqboot/policies/default.ini" >hasty.ini
    grep -q '^watchdog = 1 s' hasty.ini
    expect 0 pqboot sign --keys "$keys" --board "$1" --version 0.9.0 "$hello" old.img
    rm -rf device
    expect 0 pqboot provision --keys "$keys" --board "$1" --policy hasty.ini --image old.img device
}

test_one_session_and_its_breakpoint_outlive_resets_on_each_board() {
    local board handoff
    for board in qemu-virt:locked qemu-virt:monitor qemu-virt64:monitor qemu-sifive-u:monitor; do
        handoff=${board#*:} board=${board%:*}
        device_with "$apps/$board.img" --board "$board" --handoff "$handoff"
        start
        debug "$apps/$board.elf" 'break visit' continue continue backtrace "print/x \$mcause" next \
            'print seen' continue continue
        saw 'Breakpoint 1, visit \(starts=1\)'
        saw 'Breakpoint 1, visit \(starts=3\)'
        saw '#1 .* in main'
        saw '^.2 = 2$'
        saw 'exited normally'
        ends 0 'map(.cause) == ["power-on", "software", "software"]'
    done
}

test_a_watchpoint_outlives_a_reset_and_a_deleted_breakpoint_does_not() {
    device_with "$apps/qemu-virt.img"
    start
    debug "$apps/qemu-virt.elf" 'break main' continue delete 'watch seen if seen == 3' continue \
        delete continue
    saw 'New value = 3'
    [ "$(grep -c '^Breakpoint 1, ' session)" -eq 1 ]
    ends 0 'length == 3'
}

test_the_bootloader_is_debugged_at_each_reset() {
    local cause
    cause="print ((harness_hidden *)$(pqboot layout --json | jq .ram.hidden))->sensors.cause"
    device_with "$apps/qemu-virt.img"
    start
    debug "$prefix/share/pqboot/boards/qemu-virt/boot.elf" 'break pqb_harness_read_inputs' continue \
        "$cause" continue "$cause" kill
    saw '^.1 = 0$'
    saw '^.2 = 2$'
    ends 0 'map(.ending) == ["reset", "power-cut"]'
}

test_a_step_over_the_reset_stops_at_the_first_instruction() {
    device_with "$apps/qemu-virt.img"
    start
    debug "$apps/qemu-virt.elf" 'set osabi none' 'break *pqb_harness_end_qemu' continue delete \
        "while \$pc != 0x1000" stepi end 'break visit' continue kill
    saw 'visit \(starts=2\)'
    ends 0 'length == 2'
}

test_neither_the_watchdog_nor_the_timeout_counts_while_it_is_stopped() {
    for board in qemu-virt qemu-sifive-u; do
        on_trial $board
        start --stage "$apps/$board.img"
        debug "$apps/$board.elf" 'break visit' continue 'shell sleep 1.5' next next delete continue
        ends 0 '.[0].trial and .[1].update == "confirmed"'
    done

    device_with "$apps/qemu-virt.img"
    start --timeout 3
    debug "$apps/qemu-virt.elf" 'shell sleep 3.5' 'set osabi none' stepi stepi kill
    ends 0 '.[0].ending == "power-cut"'
}

test_both_count_while_it_runs() {
    for board in qemu-virt qemu-sifive-u; do
        on_trial $board
        start --stage "$apps/$board.img"
        debug "$apps/$board.elf" 'tbreak visit' continue 'set var hang = IDLY' continue
        ends 0 '.[1].cause == "watchdog" and .[1].update == "reverted"'
    done

    device_with "$apps/qemu-virt.img"
    start --timeout 0.5
    local ram
    ram=$(pqboot layout --json | jq .ram.application)
    debug "$apps/qemu-virt.elf" "set {int} $ram = 0x6f" "set \$pc = $ram" continue
    saw 'exited with code 03'
    ends 3 '.[0].ending == "timeout"'
}

test_it_runs_on_after_a_detach_and_takes_another_debugger_that_can_interrupt() {
    device_with "$apps/qemu-virt.img"
    start
    debug "$apps/qemu-virt.elf" 'tbreak visit' continue 'set var hang = BUSILY' detach
    # This one dies with a breakpoint in place.
    (debug "$apps/qemu-virt.elf" 'python import threading; threading.Timer(0.5, gdb.post_event, [lambda: gdb.execute("interrupt")]).start()' \
        continue 'set var hang = NOT' 'set breakpoint always-inserted on' 'break visit' \
        "shell kill -KILL \$PPID") 2>/dev/null || true
    saw 'SIGINT'
    ends 0 'length == 3'
}

test_only_a_debugger_on_loopback_gets_in_and_it_cannot_use_qemus_monitor() {
    device_with "$apps/qemu-virt.img"
    start
    grep -q " 0100007F:$(printf %04X "$port") 00000000:0000 0A " /proc/net/tcp
    expect_error 2 "cannot listen on 127.0.0.1:$port" pqboot run device --gdb "$port"
    # A probe, then what a web page could send, in one write.
    : >"/dev/tcp/127.0.0.1/$port"
    env printf 'POST / HTTP/1.1\r\n\r\n%s' "\$k#6b" >"/dev/tcp/127.0.0.1/$port"
    debug "$apps/qemu-virt.elf" "print/x \$pc" 'maint packet qRcmd,68656c70' continue
    saw '= 0x1000$'
    saw '^received: ""$'
    ends 0 'length == 3'
}

run_tests
