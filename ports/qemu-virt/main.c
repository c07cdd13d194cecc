/* The bootloader of qemu-virt. */
#include "arch/riscv/handoff.h"
#include "core/boot.h"
#include "crypto/bytes.h"
#include "ports/qemu-virt/port.h"

extern const uint8_t __stack_bottom[], __bss_end[];

static pqb_boot boot __attribute__((section(".noinit")));
static pqb_room room __attribute__((section(".noinit")));

/* From the deepest byte that the stack reached to the end of the data. */
static uint32_t ram_used(void) {
    const uint8_t *deepest = __stack_bottom;
    while (*deepest == VIRT_RAM_PAINT) {
        deepest++;
    }
    return (uint32_t)((uintptr_t)__bss_end - (uintptr_t)deepest);
}

static void report(virt_outcome outcome) {
    virt_report *out = &VIRT_HIDDEN_PAGE->report;
    pqb_copy(&out->meter, &boot.meter, sizeof out->meter);
    pqb_copy(&out->status, &boot.status, sizeof out->status);
    out->ram = VIRT_HIDDEN_PAGE->sensors.measure_ram ? ram_used() : 0;
    out->instructions = virt_port.instructions(NULL);
    out->outcome = outcome;
}

/* What no range covers stays open to an application in M-mode. */
static bool plan_protection(pqb_pmp *pmp) {
    const uint32_t trailer = VIRT_FLASH + VIRT_PRIMARY + VIRT_SLOT_SIZE - VIRT_TRAILER_SIZE;
    const uint8_t writable = PQB_PMP_READ | PQB_PMP_WRITE;
    const pqb_pmp_range ranges[] = {
        /* Bus masters, which the PMP does not check. */
        {VIRT_DMA_DEVICES, VIRT_FLASH, PQB_PMP_NONE},
        /* The bootloader, the bundles, the prepared keys and the running image. */
        {VIRT_FLASH, trailer, PQB_PMP_READ | PQB_PMP_EXECUTE},
        {trailer, VIRT_FLASH + VIRT_SECONDARY_BLOCKS, writable},
        {VIRT_FLASH + VIRT_SECONDARY_BLOCKS, VIRT_FLASH + VIRT_JOURNAL,
         boot.status.trial ? PQB_PMP_READ : writable},
        /* The journal, the fuses, and every PCI slot but the watchdog's. */
        {VIRT_FLASH + VIRT_JOURNAL, VIRT_WATCHDOG_CONFIG, PQB_PMP_NONE},
        {VIRT_HIDDEN, VIRT_HIDDEN + VIRT_HIDDEN_SIZE, PQB_PMP_NONE},
    };
    return pqb_pmp_plan(pmp, ranges, sizeof ranges / sizeof ranges[0]);
}

__attribute__((noinline)) static _Noreturn void hand_off(void) {
    pqb_pmp pmp;
    if (!plan_protection(&pmp)) {
        pqb_board_pmp_failed();
    }
    pqb_copy(&VIRT_SHARED_PAGES->status, &boot.status, sizeof boot.status);
    report(VIRT_OUTCOME_BOOTED);
    if (boot.status.trial) {
        virt_watchdog_start(boot.status.watchdog_seconds);
    }
    pqb_handoff_locked(VIRT_FLASH + boot.entry, &pmp, (void *)VIRT_BOOT_RAM,
                       (void *)(VIRT_BOOT_RAM + VIRT_BOOT_RAM_SIZE),
                       &VIRT_HIDDEN_PAGE->report.instructions);
}

int main(void) {
    const pqb_inputs inputs = virt_read_inputs();
    if (pqb_boot_run(&boot, &room, &virt_port, &inputs) == PQB_OK && !inputs.recovery) {
        hand_off();
    }
    report(VIRT_OUTCOME_REFUSED);
    virt_recover(&boot);
}
