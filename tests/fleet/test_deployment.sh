# shellcheck shell=bash
# pqboot-server, as its own Debian package installs it.
# shellcheck source=tests/fleet/common.sh
. "$PQBOOT_SOURCE/tests/fleet/common.sh"
needs dpkg-shlibdeps

cd "$scratch"
expect 0 cpack --config "$PQBOOT_BUILD/CPackConfig.cmake" -D CPACK_COMPONENTS_ALL=server -B packed
package=$(echo "$scratch"/packed/pqboot-server_*.deb)
dpkg-deb --extract "$package" root
program=$scratch/root/usr/bin/pqboot-server

# Every command below is that program, with no other in reach.
PQBOOT=$scratch/alone
printf '#!/bin/sh\nPATH=/nonexistent exec "%s" "$@"\n' "$program" >"$PQBOOT"
chmod +x "$PQBOOT"

test_it_depends_on_no_emulator_debugger_or_plotter() {
    dpkg-deb --field "$package" Depends Recommends Suggests >needed
    ldd "$program" >>needed
    grep -q libsqlite3-0 needed
    grep -q libcoap needed
    ! grep -i 'qemu\|gnuplot\|unicorn\|libdw\|riscv' needed || fail "it needs those"
}

test_it_holds_the_console() {
    only_when [ -d "$PQBOOT_BUILD/share/pqboot/console" ]
    diff -r "$PQBOOT_BUILD/share/pqboot/console" "$scratch/root/usr/share/pqboot/console"
}

test_it_has_the_fleets_commands_and_no_others() {
    expect 0 pqboot --help
    [ "$(sed -n 's/^  \([a-z]\+\) .*/\1/p' out | uniq | xargs)" = \
        'serve enroll revoke release threat fleet label history audit settings token' ] ||
        fail "$(cat out)"
    expect_error 2 "unknown command 'run'" pqboot run device
}

test_it_takes_a_fleet_through_an_update_and_a_revocation() {
    begin 2
    release v2.img
    expect 0 on_db threat elevated
    serve
    check_in '.accepted and .offer != null and .threat != null' 1 v1.img
    check_in '.accepted and .offer == null' 1 v2.img
    expect_device 1 '.trusted and .rollout == "updated"'
    expect 0 on_db revoke devices/2
    check_in "$refused" 2 v1.img
    stop "2 accepted, 1 revoked"
}

test_its_service_is_valid_and_confined() {
    needs systemd-analyze
    local unit=$scratch/root/usr/lib/systemd/system/pqboot-server.service
    sed "s|^ExecStart=pqboot-server|ExecStart=$program|" "$unit" >pqboot-server.service
    expect 0 systemd-analyze verify --man=no ./pqboot-server.service
    ! grep pqboot out err || fail "it has warnings"
    expect 0 systemd-analyze security --offline=true --threshold=15 "$unit"
    dpkg-deb --control "$package" control
    mkdir -p "$scratch/root/etc"
    DPKG_ROOT=$scratch/root control/postinst configure
    grep -q '^pqboot:' "$scratch/root/etc/passwd"
    [ -s "$scratch/root/usr/share/pqboot/openapi.json" ]
}

run_tests
