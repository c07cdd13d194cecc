# shellcheck shell=bash
# Makes the campaign's devices in the current folder, with the real tools. Each scenario is a line
# of the file `scenarios`: its name, the battery, and what a boot without a skip must come to.

read -r bundles primary spare secondary slot_size < <(pqboot_command layout --json | jq -r '
    INDEX(.regions[]; .name) as $named |
    [$named["bundle 0", "primary slot", "spare", "secondary slot"].offset, .slot_size] | @tsv')
declare -A battery=([sealed]=40 [classical]=55 [hybrid]=75 [pqc]=95)
declare -A mode_number=([sealed]=0 [classical]=1 [hybrid]=2 [pqc]=3)
no_mode=255
tamper=0x0601

# The reason, from pqboot/reason.h, for which admission refuses each bad image.
declare -A reason=([tampered]=0x0207 [forged-ed25519]=0x0209 [forged-hybrid]=0x020A
    [forged-pqc]=0x020B [forged-bundle]=0x0304 [rolled-back]=0x020D)

# put FILE OFFSET: copies standard input into a file.
put() {
    dd of="$1" bs=64K seek="$2" oflag=seek_bytes conv=notrunc status=none
}

# erase FILE OFFSET SIZE
erase() {
    head -c "$3" /dev/zero | tr '\0' '\377' | put "$1" "$2"
}

# sign KEYS COUNTER IN OUT [OPTION]...
sign() {
    pqboot sign --keys "$1" --version "$2.0.0" --counter "$2" "${@:3}"
}

provision() {
    pqboot provision --keys keys --board "${board:?}" "$@"
}

# Every bad image but the tampered one is valid in all respects except one.
make_images() {
    local key
    pqboot keygen --root 128s keys
    pqboot keygen --root 128s other
    cp "$PQBOOT_BUILD/examples/hello.bin" good.bin
    { cat good.bin && echo evil; } >evil.bin
    sign keys 2 good.bin good.img
    sign keys 2 good.bin padded.img --pad
    sign keys 1 evil.bin rolled-back.img
    cp good.img tampered.img
    printf evil | put tampered.img $((0x400))
    sign keys 3 evil.bin forged-ed25519.img
    tail -c 64 good.img | put forged-ed25519.img $(($(wc -c <forged-ed25519.img) - 64))
    for key in hybrid pqc; do
        cp -r keys forger
        cp other/mldsa-$key.* forger/
        sign forger 3 evil.bin forged-$key.img
        rm -r forger
    done
    cp -r keys forger
    cp other/mldsa-* forger/
    sign forger 3 evil.bin forged-bundle.img
}

# forge_bundle KEYS OUT [OPTION]...: a bundle that bears the genuine one's signature.
forge_bundle() {
    local signature_size=7856 start
    pqboot bundle --keys "$1" --policy policy.ini "${@:3}" "$2"
    start=$(($(bundle_start "$2") + $(bundle_size "$2") - signature_size))
    head -c $((start + signature_size)) genuine.bundle | tail -c $signature_size | put "$2" $start
}

bundle_start() {
    grep -abo -m1 PQBB "$1" | head -1 | cut -d: -f1
}

bundle_size() {
    od -An -tu2 -j $(($(bundle_start "$1") - 2)) -N2 "$1"
}

make_bundles() {
    pqboot_command policy show default |
        sed -e 's/^hybrid_from = 30%/pqc_from = 90%\nhybrid_from = 70%\nclassical_from = 50%/' \
            -e '/^\[budget\]/,/^start/d' >policy.ini
    pqboot bundle --keys keys --policy policy.ini --counter 2 genuine.bundle
    pqboot bundle --keys keys --policy policy.ini --counter 1 early.bundle
    pqboot bundle --keys keys --policy policy.ini --counter 1 --epoch 2 same-keys.bundle
    sign keys 1 evil.bin same-keys.img --bundle same-keys.bundle
    forge_bundle forger stored.bundle --counter 2
    forge_bundle keys staged.bundle --counter 1 --epoch 2
}

make_bases() {
    provision --bundle genuine.bundle --image good.img new
    cp -r --sparse=always new admitted
    pqboot run admitted
    # This one once ran the old image, and its journal still holds the records of that time.
    provision --bundle early.bundle --image rolled-back.img updated
    pqboot run updated
    cp --sparse=always updated/flash.img rewound.img
    pqboot run updated --stage good.img
    pqboot run updated
    erase updated/flash.img "$spare" $((secondary - spare + 0x8000)) # the backup, and the staged file
    # With no confirmation in the slot, only the journal knows how the trial ended.
    erase updated/flash.img $((primary + slot_size - 4096)) 4096
}

# scenario NAME BASE BATTERY STARTS MODE REASON: sets `flash` to the new device's.
scenario() {
    cp -r --sparse=always "$2" "$1"
    flash=$1/flash.img
    echo "$1 $3 $4 $5 $(($6))" >>scenarios
}

# plant KIND: overwrites the image that runs. The forged bundle has the genuine one's head.
plant() {
    put "$flash" "$primary" <"$1.img"
    if [ "$1" = forged-bundle ]; then
        tail -c +$(($(bundle_start stored.bundle) + 1)) stored.bundle | put "$flash" "$bundles"
    fi
}

# stage FILE [OFFSET]
stage() {
    put "$flash" $((secondary + ${2:-0})) <"$1"
    tail -c 16 padded.img | put "$flash" $((secondary + slot_size - 16))
}

make_scenarios() {
    local kind mode base
    for kind in tampered forged-{ed25519,hybrid,pqc,bundle} rolled-back; do
        base=admitted
        [ "$kind" != rolled-back ] || base=updated
        scenario "$kind.first-boot" new 40 0 $no_mode "${reason[$kind]}"
        plant "$kind"
        if [ "$kind" = forged-bundle ]; then
            # It would lower the counter, and so admit an old image.
            scenario "$kind.staged" $base 40 0 0 "${reason['rolled-back']}"
            stage staged.bundle
            plant rolled-back
        else
            scenario "$kind.staged" $base 40 1 0 "${reason[$kind]}"
            stage "$kind.img"
        fi
        for mode in sealed classical hybrid pqc; do
            scenario "$kind.$mode" $base "${battery[$mode]}" 0 "${mode_number[$mode]}" "${reason[$kind]}"
            plant "$kind"
        done
    done
    scenario rolled-back.second-sector updated 40 1 0 "${reason['rolled-back']}"
    erase "$flash" "$secondary" 4096
    stage rolled-back.img 4096
    # Its bundle is genuine and newer, but changes no key.
    scenario rolled-back.same-keys updated 40 1 0 "${reason['rolled-back']}"
    stage same-keys.img
    # Only the fuses know that the counter has risen since.
    scenario rolled-back.rewound updated 40 0 $no_mode 0x0402
    cp --sparse=always rewound.img "$flash"
    scenario rolled-back.rewound-bundle updated 40 0 $no_mode 0x0402
    cp --sparse=always rewound.img "$flash"
    stage same-keys.bundle
    scenario good.locked admitted 40 1 0 0
    if [ "$board" != qemu-virt-small ]; then
        provision --bundle genuine.bundle --image good.img --handoff monitor monitor
        pqboot run monitor
        scenario good.monitor monitor 40 1 0 0
    fi
}

# ticket_word DEVICE OFFSET: copies standard input over a field of lib/store/ticket.h's pqb_ticket.
ticket_word() {
    put "$1/ram.bin" $((hidden + 80 + $2))
}

# Each device is left asleep, so that its scenario's reset is a wake. One that is awake gets a
# power-on, which issues a ticket.
make_wake_scenarios() {
    local hidden handoff program
    hidden=$(pqboot_command layout --json | jq '.ram.hidden - .ram.start')
    sign keys 2 "$PQBOOT_BUILD/examples/logger.bin" logger.img \
        --wake "$PQBOOT_BUILD/examples/logger-wake.bin"
    program=$((primary + $(grep -abo -m1 PQW1 logger.img | head -1 | cut -d: -f1)))
    for handoff in locked monitor; do
        provision --bundle genuine.bundle --image logger.img --handoff $handoff asleep-$handoff
        pqboot run asleep-$handoff --battery 40
        pqboot run asleep-$handoff --battery 40
        scenario wake.$handoff asleep-$handoff 40 2 0 0
    done
    scenario wake.changed-program asleep-locked 40 0 0 "${reason[tampered]}"
    printf evil | put "$flash" $((program + 64))
    scenario wake.changed-ticket asleep-locked 40 1 0 0
    printf '\377\377\377\177' | ticket_word wake.changed-ticket 30
    scenario wake.aimed-at-secret asleep-locked 40 1 0 0
    printf '\0\0\360\001' | ticket_word wake.aimed-at-secret 16

    scenario wake.after-raise asleep-locked 40 1 3 0
    pqboot run wake.after-raise --warm --tamper
    cp asleep-locked/ram.bin wake.after-raise/
    scenario wake.tamper asleep-locked 40 1 $no_mode "$tamper"
    printf '\1' | put wake.tamper/ram.bin $((hidden + 512 + 12))

    scenario wake.issue asleep-locked 40 1 0 0
    erase wake.issue/ram.bin 0 $((hidden + 4096))
    scenario wake.issue-changed wake.issue 40 0 0 "${reason[tampered]}"
    printf evil | put "$flash" $((program + 64))
}

make_devices() {
    make_images
    make_bundles
    make_bases
    make_scenarios
    [ "$board" = qemu-virt-small ] || make_wake_scenarios
}
