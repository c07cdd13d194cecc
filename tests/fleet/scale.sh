# shellcheck shell=bash
# The mode `scale` of tests/fleet/benchmark, which has made $scratch and its keys.

# measure_scale NAME DB DEVICES NEWCOMERS
measure_scale() (
    build=$PWD/build
    cd "${scratch:?}" || exit
    if [ ! -e next.img ]; then
        seq 1000 >payload
        "$build/bin/pqboot" sign --keys keys --version 1 payload old.img >/dev/null
        seq 50000 >payload
        "$build/bin/pqboot" sign --keys keys --version 2 payload next.img >/dev/null
    fi
    "$build/tests/scale_fill" "$2" "$3" newcomers "$4"
    printf '\n%s: %d devices, 1000 releases, and %d to enroll\n' "$1" "$3" "$4"
    : >server.log
    SECONDS=0
    "$build/bin/pqboot" serve --db "$2" --keys keys --listen 127.0.0.1:0 >server.log 2>&1 &
    server=$!
    trap 'kill "$server"; wait' EXIT
    until grep -q '^Listening on coap' server.log; do
        kill -0 "$server"
        sleep 0.1
    done
    started=$SECONDS
    "$build/tests/scale_benchmark" "$build/bin/pqboot" "$2" \
        "$(sed -n 's/^Listening on coap.*://p' server.log)" || { cat command.log server.log && false; }
    awk -v started="$started" '/^VmHWM/ {
        printf "  The server started in %d s, and its peak was %.0f MB\n", started, $2 * 1024e-6
    }' "/proc/$server/status"
)
