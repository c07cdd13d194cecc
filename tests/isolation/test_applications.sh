#!/usr/bin/env bash
# One binary behaves alike under both hand-offs.
# shellcheck source=tests/isolation/common.sh
. "$PQBOOT_SOURCE/tests/isolation/common.sh"

runs_the_kernel() {
    sign "$programs/tasks.bin" 1.0.0
    provision "$1"
    run 0
    expect_json ".handoff == \"$1\""
    expect_console "ok: the tasks take turns
ok: their registers survive
ok: ecall yields
ok: wfi waits for the timer
ok: a masked interrupt waits
ok: it comes once unmasked
ok: the UART interrupts"
}

test_a_preemptive_kernel_runs() {
    under_each_handoff runs_the_kernel
}

shows_the_core() {
    sign "$programs/show-core.bin" 1.0.0
    provision "$1"
    run 0
    grep -qx 'done' err
}

test_the_monitor_imitates_machine_mode() {
    under_each_handoff shows_the_core
    diff <(sed '/^done$/q' locked/err) <(sed '/^done$/q' monitor/err)
    local rv64=0
    if on qemu-virt64; then rv64=1; fi
    diff <(sed '1,/^done$/d' monitor/err) - <<END
modes in misa -> 0
interrupts in mie -> $((0x888))
mstatush is illegal -> $rv64
mconfigptr is illegal -> 0
END
}

updates_itself() {
    sign "$examples/hello.bin" 2.0.0
    cat "$programs/use-client.bin" app.img <(head -c 1000 /dev/zero) >stager.bin
    sign stager.bin 1.1.0
    provision "$1"
    run 0
    expect_console 'hello 2.0.0+0, on trial'
    expect_json '.cause == "software" and .update == "installed"'

    sign "$examples/no-confirm.bin" 3.0.0
    run 0
    expect_json '.update == "confirmed" and .version == "2.0.0+0"'
    run 0 --stage app.img
    expect_console 'no-confirm 3.0.0+0, on trial'
    run 0
    expect_json '.update == "reverted" and .version == "2.0.0+0" and .threat == "low"'
}

test_the_library_stages_and_confirms() {
    under_each_handoff updates_itself
}

# try_client MINOR: installs the client, in that role, over whatever `device` holds.
try_client() {
    sign "$programs/use-client.bin" "2.$1.0"
    run 0 --stage app.img
}

keeps_a_trial_under_watch() {
    provision "$1" "$scratch/hello.img"
    run 0
    try_client 2
    expect_console $'fed\nhello 1.0.0+0'
    expect_json '.reason == "trial-watchdog"'
    try_client 5
    expect_json '.reason == "trial-fault" and .version == "1.0.0+0"'
    try_client 4
    expect_json '.ending == "sleep"'
    run 0 --warm
    expect_json '.trial'
    try_client 3
    grep -qx 'still running' err
}

test_a_trial_ends_by_watchdog_or_fault_and_outlasts_sleep() {
    under_each_handoff keeps_a_trial_under_watch
}

reports_a_threat() {
    sign "$programs/use-client.bin" 1.8.0
    provision "$1"
    run 0
    expect_console 1
    expect_boots "length == $([ "$1" = locked ] && echo 2 || echo 1)"
    run 0
    expect_boots 'length == 1 and first.threat == "elevated"'
}

test_a_threat_report_restarts_only_under_locked() {
    under_each_handoff reports_a_threat
}

reaches_the_link() {
    sign "$programs/use-client.bin" 1.7.0
    provision "$1"
    extend_qemu -chardev "file,id=link,path=$PWD/device/sent" -device pci-serial,addr=0x1e,chardev=link
    run 0
    [ "$(cat device/sent)" = L ] || fail "the link sent '$(cat device/sent)'"
}

test_the_link_is_reachable() {
    under_each_handoff reaches_the_link
}

test_pmp_faults_raise_the_threat_and_then_write_nothing() {
    sign "$programs/use-client.bin" 1.5.0
    provision monitor
    run 1
    expect_boots '[.[].threat | values] == ["low", "elevated", "high"]'
    cp device/flash.img before
    run 1
    expect_boots '[.[].flash_operations | values] == [0, 0, 0]'
    cmp before device/flash.img
}

test_a_vector_that_cannot_run_resets_the_board() {
    sign "$programs/use-client.bin" 1.6.0
    provision monitor
    run 1
    expect_boots '.[1].cause == "fault"'
}

test_the_monitor_reads_a_slot() {
    sign "$programs/use-client.bin" 1.9.0
    provision monitor
    run 0
    expect_console $((0x96F3B83D))
}

test_the_benchmark_measures_a_monitor_call() {
    only_when on qemu-virt
    expect 0 pqboot bench --json monitor-call sha256
    # It saves and restores 31 registers.
    expect_boots 'first | .name == "monitor-call" and .instructions > 62 and .stack >= 124'
    expect_json '.name == "sha256" and .instructions > 65536'
}

run_tests
