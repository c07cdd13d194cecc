# shellcheck shell=bash
# Projects of a user's, built with an installation of this build.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# shellcheck disable=SC2034 # for the scripts that source this one
programs=$PQBOOT_SOURCE/tests/sdk/programs
prefix=$scratch/prefix keys=$scratch/keys
# Only what a project needs. test_sdk_package.sh tries a whole installation.
mkdir -p "$prefix"/{bin,include,share/cmake}
cp -r "$PQBOOT_BUILD/share/pqboot" "$prefix/share"
ln -s "$PQBOOT_SOURCE" "$prefix/share/pqboot/source"
cp -r "$PQBOOT_SOURCE/include/pqboot" "$prefix/include"
cp -r "$PQBOOT_SOURCE/integrations/cmake/package" "$prefix/share/cmake/pqboot"
cp "$PQBOOT_BUILD/sdk/pqboot-config-version.cmake" "$prefix/share/cmake/pqboot"
ln -s "$PQBOOT" "$prefix/bin/pqboot"
pqboot keygen --root 128s "$keys" >/dev/null
pqboot bundle --keys "$keys" "$scratch/bundle" >/dev/null

# project LANGUAGES LINE...: configures a project of those lines, in which `app(NAME ARGUMENT...)`
# is pqboot_add_application with the keys and a version. It asks for 0.1, as projects of that release do.
project() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'find_package(pqboot 0.1 REQUIRED)' \
        "project(tried LANGUAGES $1)" 'add_compile_options(-Wall -Wextra -Werror)' 'macro(app)' \
        "pqboot_add_application(\${ARGV} KEYS \"$keys\" VERSION 1.0.0)" 'endmacro()' "${@:2}" \
        >CMakeLists.txt
    expect 0 cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
}

# device_with IMAGE [OPTION]...: the folder `device`, newly provisioned.
device_with() {
    rm -rf device
    expect 0 pqboot provision --keys "$keys" --bundle "$scratch/bundle" --image "$@" device
}
