# shellcheck shell=bash
# Makes the keys, bundles and images that the fleet's tests share. Bundles are slow to sign.
set -euo pipefail
unset PQBOOT_PASSPHRASE
pqboot=$PQBOOT_BUILD/bin/pqboot
rm -rf "$PQBOOT_BUILD/tests/fleet-files"
mkdir "$PQBOOT_BUILD/tests/fleet-files"
cd "$PQBOOT_BUILD/tests/fleet-files"

"$pqboot" keygen keys --root 128s
"$pqboot" keygen other-keys --root 128s
mkdir public server-keys
cp keys/*.pub.pem public
cp keys/server*.pem server-keys

"$pqboot" bundle --keys keys epoch1
"$pqboot" bundle --keys keys --epoch 2 --policy default epoch2
"$pqboot" bundle --keys keys --class pump pump-bundle
"$pqboot" bundle --keys other-keys --epoch 9 --policy default foreign-bundle

# sign VERSION NAME [OPTION...]
sign() {
    "$pqboot" sign --keys keys --version "$1" "${@:3}" payload "$2"
}
seq 10000 21999 >payload # more tags than fit in one chunk
for major in 1 2 3; do
    sign "$major" "v$major.img"
done
{ cat v2.img && head -c 4096 /dev/zero | tr '\0' '\377'; } >v2-padded.img
sign 4 low-counter.img --counter 1
sign 0.9 older.img --counter 0x1000000
sign 9 unknown.img --counter 0x1000000
sign 5 with-bundle.img --bundle epoch2
sign 1 pump1.img --class pump
sign 2 pump2.img --class pump
"$pqboot" sign --keys other-keys --version 2 payload foreign.img

# The next keys, for images and for the server. Version 2.1 brings them, and the others need them.
"$pqboot" keygen keys2 --root-from keys
"$pqboot" bundle --keys keys2 --root-keys keys --from epoch2 rotation
"$pqboot" sign --keys keys2 --version 2.1 --bundle rotation payload rotation.img
"$pqboot" sign --keys keys2 --version 2.2 payload rotated.img
sign 2.5 late.img
sign 2.0.1 policy.img --bundle epoch2
