#!/usr/bin/env bash
# What pqboot_add_application gives a program, on the emulated boards under both hand-offs.
# shellcheck source=tests/sdk/project.sh
. "$PQBOOT_SOURCE/tests/sdk/project.sh"

boards=(qemu-virt qemu-virt64 qemu-sifive-u esp32c3 esp32c6)

# prints NAME BOARD TEXT: under both hand-offs, the application prints that, and in QEMU no more.
prints() {
    local handoff
    for handoff in locked monitor; do
        device_with "build/$1.img" --board "$2" --handoff $handoff --accept-risk
        if [[ $2 == esp32* ]]; then
            expect 0 "$PQBOOT_BUILD/tests/esp32_model" "$2" device
            [[ $(cat out) == *"$3"* ]] || fail "$1 printed this under $handoff: $(cat out)"
            continue
        fi
        expect 0 pqboot run device --json
        expect_json '.ending == "power-off" and .cause == "power-on"'
        [ "$(cat err)" = "$3" ] || fail "$1 printed this under $handoff: $(cat err)"
    done
}

ordinary_output() {
    printf '%s\n' earlier later 'main 0 1 1' 'errno 0 1' 'heap 1 1' 'sections 35 5 6 0 14' \
        'thread 8 0 0 8.75' \
        "id $(riscv64-unknown-elf-readelf --notes "build/$1.elf" | sed -n 's/.*Build ID: //p')" \
        leaving last
}

# for_every_board LANGUAGES SOURCE: builds it as the application BOARD, for each one.
for_every_board() {
    project "$1" 'set(CMAKE_CXX_STANDARD 17)' 'add_link_options(LINKER:--build-id)' \
        "foreach(board \${PQBOOT_BOARDS})" "app(\${board} SOURCES \"$2\" BOARD \${board})" 'endforeach()'
    expect 0 cmake --build build
}

test_an_ordinary_c_program_runs() {
    for_every_board C "$programs/ordinary.c"
    for board in "${boards[@]}"; do
        prints "$board" "$board" "$(ordinary_output "$board")"
    done
}

test_a_build_in_another_folder_gives_the_same_image() {
    local folder
    for folder in here there; do
        mkdir $folder
        cd $folder
        echo 'int main(void) { return 0; }' >main.c
        project C 'app(app SOURCES main.c)'
        expect 0 cmake --build build
        cd ..
    done
    cmp here/build/app.img there/build/app.img
}

test_an_ordinary_cxx_program_runs() {
    for_every_board CXX "$programs/ordinary.cpp"
    for board in "${boards[@]}"; do
        prints "$board" "$board" "+global +local 6 +new -new +element +element -element -element \
+placed -placed 0 1 1 -local -global "
    done
}

test_exit_does_what_returning_does_also_when_optimised() {
    project C "app(app SOURCES \"$programs/ordinary.c\")" \
        'target_compile_options(app PRIVATE -O2 "-DLEAVE=exit(3)")' \
        'target_link_options(app PRIVATE LINKER:--build-id)'
    expect 0 cmake --build build
    prints app qemu-virt "$(ordinary_output app)"
}

test_what_cxx_cannot_go_on_from_is_a_fault() {
    project 'C CXX' 'set(CMAKE_CXX_STANDARD 17)' \
        "app(pure SOURCES \"$programs/ordinary.cpp\")" "app(full SOURCES \"$programs/ordinary.cpp\")" \
        'target_compile_options(pure PRIVATE "-DLEAVE=Late late")' \
        'target_compile_options(full PRIVATE "-DLEAVE=huge = new char[1 << 24]")'
    expect 0 cmake --build build
    for name in pure full; do
        device_with build/$name.img
        expect 1 pqboot run device --json
        expect_json '.fault.cause == "call"'
    done
}

test_a_named_section_is_initialised_when_there_is_no_other_data() {
    cat >main.c <<'C'
#include <pqboot/app_board.h>
__attribute__((section(".settings"), aligned(64))) char text[] = "kept\n";
int main(void) { pqb_board.console(text, 5); }
C
    project C 'app(app SOURCES main.c BOARD qemu-sifive-u)'
    expect 0 cmake --build build
    prints app qemu-sifive-u kept
}

test_functions_called_reset_and_start_do_not_displace_the_entry() {
    cat >main.c <<'C'
#include <pqboot/app_board.h>
void reset(void) { pqb_board.console("in ", 3); }
void start(void) { pqb_board.console("order\n", 6); }
int main(void) { reset(), start(); }
C
    project C 'app(app SOURCES main.c)'
    expect 0 cmake --build build
    prints app qemu-virt 'in order'
}

test_a_section_that_has_no_place_fails_the_link() {
    echo '__attribute__((section(".mine"))) _Thread_local int v = 1; int main(void) { return v; }' >thread.c
    echo '__asm__(".section .mine; v: .word 1; .text"); extern int v; int main(void) { return v; }' >flagless.c
    echo '__attribute__((section(".ramfunc"))) int main(void) { return 0; }' >ram.c
    echo '__attribute__((section("far"), aligned(16384))) int v = 1; int main(void) { return v; }' >far.c
    project C 'app(far SOURCES far.c)' 'app(thread SOURCES thread.c)' 'app(flagless SOURCES flagless.c)' \
        'app(ram SOURCES ram.c BOARD esp32c3)'
    for name in far thread flagless ram; do
        expect 1 cmake --build build --target $name
        grep -q 'cannot place a section' out || fail "$name: $(cat out)"
    done
}

test_first_values_that_outgrow_the_slot_fail_the_link() {
    printf '[slots]\nsize = 64K\n' >layout.ini
    echo '__attribute__((section("big"))) char v[80000] = {1}; int main(void) { return v[1]; }' >main.c
    project C 'app(app SOURCES main.c BOARD qemu-sifive-u LAYOUT layout.ini)'
    expect 1 cmake --build build --target app
    grep -q 'do not fit in the slot' out
}

test_a_static_library_gets_the_c_library_and_the_stack_can_grow() {
    printf '%s\n' '#include <errno.h>' '#include <stdio.h>' '#include <string.h>' \
        'int deep(void) { char big[40000]; strcpy(big, "deep"); errno = 0; return puts(big); }' >deep.c
    echo 'int deep(void); int main(void) { return deep(); }' >main.c
    project C 'add_library(deep STATIC deep.c)' 'target_link_libraries(deep PUBLIC pqboot::qemu-virt)' \
        'app(app SOURCES main.c STACK_SIZE 48K)' 'target_link_libraries(app PRIVATE deep m)'
    expect 0 cmake --build build
    prints app qemu-virt deep
}

test_a_program_may_have_its_own_c_functions_and_linker_script() {
    cat >main.c <<'C'
#include <pqboot/app_board.h>
unsigned strlen(const char *text) { unsigned size = 0; while (text[size]) size++; return size; }
void printf(const char *text) { pqb_board.console(text, strlen(text)); }
void exit(void) { printf("exit\n"); }
void main(void) { printf("mine\n"); }
C
    project C "app(app SOURCES main.c LINKER_SCRIPT \"$programs/fewest_symbols.ld\")" \
        'target_compile_options(app PRIVATE -O2)'
    expect 0 cmake --build build
    prints app qemu-virt mine
}

test_a_program_may_have_its_own_start_up_and_c_library() {
    local board=$prefix/share/pqboot/boards/qemu-virt flags
    read -ra flags <"$board/flags.txt"
    mkdir build
    expect 0 riscv64-unknown-elf-gcc "${flags[@]}" -Os --specs=picolibc.specs -nostartfiles \
        -I "$prefix/include" -T "$programs/standalone.ld" "$programs/standalone.c" \
        "$board/libpqboot.a" -o app.elf
    expect 0 pqboot sign --keys "$keys" --version 1.0.0 app.elf build/app.img
    prints app qemu-virt alone_1
}

test_an_esp32_script_need_not_give_the_chips_addresses() {
    local board
    for board in esp32c3 esp32c6; do
        grep -vE '^pqb_(esp|rom)_[a-z_0-9]* = ' "$prefix/share/pqboot/boards/$board/app.ld" >$board.ld
        project C "app(app SOURCES \"$programs/memory_functions.c\" BOARD $board LINKER_SCRIPT $board.ld)"
        expect 0 cmake --build build
    done
}

test_a_compiler_without_picolibc_still_links_a_freestanding_program() {
    cat >other-gcc <<'SH'
#!/bin/sh
case "$*" in *picolibc.specs*) exit 1 ;; esac
exec riscv64-unknown-elf-gcc "$@"
SH
    chmod +x other-gcc
    expect 0 cmake -E make_directory build
    echo "PQBOOT_CROSS_COMPILE:STRING=$PWD/other-" >build/CMakeCache.txt
    ln -s "$(command -v riscv64-unknown-elf-ar)" other-ar
    project C "app(app SOURCES \"$programs/memory_functions.c\")"
    grep -q 'no picolibc' out
    expect 0 cmake --build build
    prints app qemu-virt 'aabce bcede ..cde <=>'
}

run_tests
