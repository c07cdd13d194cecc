#!/usr/bin/env bash
# Builds and installs from a git URL, removes the clone, moves the installation and uses it.
# shellcheck source=tests/sdk/common.sh
. "$PQBOOT_SOURCE/tests/sdk/common.sh"
needs git

# A repository that holds the working tree's files, whether or not they are committed.
publish() {
    local git=(git --git-dir "$1" --work-tree "$PQBOOT_SOURCE" -c user.name=test -c user.email=)
    git init --quiet --bare "$1"
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --no-gpg-sign --no-verify --message "The working tree"
}

test_a_clone_installs_all_that_the_demo_and_the_example_need() {
    publish origin.git
    git clone --quiet "file://$PWD/origin.git" clone
    expect 0 cmake -S clone -B clone/build -G Ninja -DBUILD_TESTING=OFF \
        -DOPENSSL_ROOT_DIR="$(cached OPENSSL_ROOT_DIR)" \
        -DOPENSSL_USE_STATIC_LIBS="$(cached OPENSSL_USE_STATIC_LIBS)"
    expect 0 cmake --build clone/build --target manual firmware
    expect 0 cmake --install clone/build --prefix "$PWD/installed"
    rm -rf clone origin.git
    mv installed moved
    use_prefix "$PWD/moved"
    mkdir elsewhere
    cd elsewhere
    do_the_demo
    run_the_example qemu-virt
}

run_tests
