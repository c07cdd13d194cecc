/* In the primary slot, where the monitor expects an application's code. */
#include "ports/qemu-virt/map.h"

ENTRY(bench_start)
SECTIONS {
    .text VIRT_FLASH + VIRT_PRIMARY : { *(.text .text.* .rodata .rodata.*) }
}
bench_stack_top = VIRT_SHARED;
