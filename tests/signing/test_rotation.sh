# shellcheck shell=bash
# The rotation that docs/guides/rotating-keys.md gives, run as it is written there, against the real
# server and real firmware. No order of its steps loses a device or its policy.
#
# An order takes ten seconds, so by default only three run, which put each step before and after each
# other. PQBOOT_ORDERS is a pattern for grep: `.` runs all 24.
# shellcheck source=tests/ota/common.sh
. "$PQBOOT_SOURCE/tests/ota/common.sh"

# documented HEADING N: the commands of the Nth block under that heading, one on each line.
documented() {
    awk -v heading="## $1" -v wanted="$2" '
        /^##/ { here = $0 == heading }
        here && /^```/ { inside = !inside; block += inside; next }
        here && inside && block == wanted && !/^(#|$)/ { printf "%s%s", $0, /&&$/ ? "" : "\n" }
    ' "$PQBOOT_SOURCE/docs/guides/rotating-keys.md"
}

# orders DONE ITEM...: every order of the items, one on each line.
orders() {
    local items=("${@:2}") i
    [ $# -gt 1 ] || echo "$1"
    for i in "${!items[@]}"; do
        orders "$1 ${items[i]}" "${items[@]:0:i}" "${items[@]:i+1}"
    done
}

type_in() {
    expect 0 eval "$1"
}

# make_fleet POLICY: two devices on 1.0.0.
make_fleet() {
    cp -r "$keys" keys
    cp "$examples/sensor.elf" app.elf
    mkdir server-keys
    cp keys/server-*.pem server-keys
    expect 0 pqboot bundle --keys keys --policy "$1" --counter 7 product.bundle
    local device
    for device in awake asleep; do
        expect 0 pqboot provision --keys keys --bundle product.bundle --image "$sensor_v1" $device
    done
    expect 0 pqboot enroll --db fleet.db --trust-image awake asleep
}

serve() {
    trap stop_jobs EXIT
    "$PQBOOT" serve --db fleet.db --keys server-keys --listen 127.0.0.1:0 >server.log &
    await grep -q coap:// server.log
    url=$(grep -o 'coap://.*' server.log)
}

# wake DEVICE: it takes all that it is offered, refuses none of it, and reaches the server.
wake() {
    expect 0 pqboot run "$1" --server "$url" --json
    jq -es 'all(.booted and .last_failure == null)' out >/dev/null || fail "$1 failed: $(cat out)"
    tail -n 1 err | grep -q "nothing to install" || fail "$1 is cut off: $(cat err)"
}

has_reached() {
    wake "$1"
    expect_json ".version == \"$2+0\" and .epoch == 2 and .mode == \"pqc\""
}

rotate_in_order() {
    local step device
    serve
    for step in "$@"; do
        type_in "${steps[step]}"
        [ ! -d server-keys/2 ] || await grep -q "Loaded the server key" server.log
        wake awake
        if [ "$step" = 1 ] && [ ! -d server-keys/2 ]; then
            expect 0 pqboot fleet --db fleet.db --json
            jq -es 'any(.why == "server-key")' out >/dev/null || fail "it does not say why: $(cat out)"
        fi
    done
    for device in awake asleep new-device; do
        has_reached $device 2.1.0
    done
    expect 0 pqboot fleet --db fleet.db --json
    jq -es 'length == 3 and all(.trusted and .rollout == "updated")' out >/dev/null ||
        fail "after the order $*: $(cat out)"
}

test_no_order_of_the_steps_loses_a_device() {
    local steps preparation step order
    mapfile -t preparation < <(documented "New keys" 1)
    mapfile -t steps < <(documented "New keys" 2)
    [ "${#preparation[@]} ${#steps[@]}" = "3 4" ] || fail "the page has other steps"
    mkdir start
    (
        cd start
        make_fleet strict
        for step in "${preparation[@]}"; do
            type_in "$step"
        done
    )
    while read -ru 3 -a order; do
        echo "${order[*]}"
        cp -a --sparse=always start fleet
        (
            cd fleet
            rotate_in_order "${order[@]}"
        )
        rm -rf fleet
    done 3< <(orders '' "${!steps[@]}" | grep -E "${PQBOOT_ORDERS:-0 1 2 3|3 2 1 0|2 0 3 1}")
}

test_a_new_policy_reaches_the_fleet() {
    local step
    make_fleet default
    pqboot policy show strict >mine.ini
    serve
    while read -ru 3 step; do
        type_in "$step"
    done 3< <(documented "A new policy" 1)
    has_reached awake 1.0.0
}

run_tests
