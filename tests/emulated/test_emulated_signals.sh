#!/usr/bin/env bash
# A signal that ends a command leaves neither a temporary file nor an emulator behind.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# In place of QEMU: a program that says where it runs, and then waits whatever it is sent.
mkdir "$scratch/bin"
cat >"$scratch/bin/qemu-system-riscv32" <<'END'
#!/bin/sh
trap '' HUP INT TERM
echo "$$ $PWD" >"$STARTED"
exec sleep 60
END
chmod +x "$scratch/bin/qemu-system-riscv32"

# start ENV_OPTION ARGUMENT...: runs pqboot as $running, until its $emulator waits in $place.
start() {
    local tries=0
    rm -f started
    mkdir -p tmp
    env "$1" PATH="$scratch/bin:$PATH" STARTED="$PWD/started" TMPDIR="$PWD/tmp" "$PQBOOT" "${@:2}" \
        >out 2>err &
    running=$!
    until [ -s started ]; do
        kill -0 "$running" || fail "$2 ended with no emulator: $(cat err)"
        ((++tries < 6000)) || fail "$2 starts no emulator"
        sleep 0.02
    done
    read -r emulator place <started
}

# ends_cleanly_by SIGNAL
ends_cleanly_by() {
    local status=0
    kill -s "$1" "$running"
    wait "$running" || status=$?
    [ "$status" -eq $((128 + $(kill -l "$1"))) ] || fail "SIG$1 gave status $status: $(cat err)"
    [ ! -e "/proc/$emulator" ] || fail "SIG$1 left the emulator"
    [ -z "$(ls -A tmp)" ] || fail "SIG$1 left $(find tmp)"
}

test_evaluate_and_bench_remove_their_folders() {
    local signal
    printf 'battery\n100\n' >s.csv
    start --default-signal=INT evaluate s.csv --image-size 16K
    [ -n "$(find tmp -path 'tmp/pqboot.*/device')" ] || fail "the device is not in tmp"
    ends_cleanly_by INT
    for signal in INT TERM HUP PIPE; do
        start --default-signal bench sha256
        [[ $place == */tmp/pqboot.* ]] || fail "the jobs are in $place"
        ends_cleanly_by $signal
    done
}

test_a_users_device_stays_and_is_free_again() {
    new_device paper "$v1"
    start --default-signal=INT run dev --pty-link tmp/uart
    [ -L tmp/uart ]
    ends_cleanly_by INT
    start --default-signal=TERM attest dev
    ends_cleanly_by TERM
    boots true
}

test_an_ignored_signal_stays_ignored() {
    start --ignore-signal=HUP bench sha256
    kill -s HUP "$running"
    ends_cleanly_by TERM
}

# A limit on the size of files sends its signal at a known point: while one is being written.
limited() (
    ulimit -c 0 -f 4
    exec "$PQBOOT" "$@"
)

test_nothing_stays_half_written() {
    local status=$((128 + $(kill -l XFSZ))) given=(--keys "$keys" --bundle "$(bundle paper)")
    mkdir made
    expect $status limited provision "${given[@]}" --image "$v1" made/dev
    expect $status limited sign --keys "$keys" --version 1 "$examples/hello.bin" made/image
    expect $status limited keygen --root 128s made/keys
    [ -z "$(ls -A made)" ] || fail "it left $(find made)"
}

run_tests
