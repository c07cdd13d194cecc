/* An application that has been taken over. It tries everything that isolation forbids on QEMU's
 * virt, and prints what stopped each attempt. It never confirms, so as an update it is reverted. */
#include "examples/intruder.h"

#include <stddef.h>

#include "arch/riscv/csr.h"
#include "client/monitor.h"
#include "examples/attempt.h"
#include "examples/console.h"
#include "ports/qemu-virt/map.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/app_wake.h"

enum {
    ERASE_BLOCK_SIZE = 0x40000,
    FLASH_PROGRAM = 0x00400040,
    FLASH_ERASE = 0x00200020,
    FLASH_CONFIRM = 0x00D000D0,
    FLASH_READ_ARRAY = 0x00FF00FF,
    MSTATUS_MPRV = 1 << 17,
};

/* Sends the flash a command of two words. Inlined, so that it runs wherever its caller does. */
static inline __attribute__((always_inline)) void command(uintptr_t address, uint32_t first,
                                                          uint32_t second) {
    volatile uint32_t *at = (volatile uint32_t *)address;
    *at = first;
    *at = second;
    *at = FLASH_READ_ARRAY;
}

static void program(uintptr_t address) {
    command(address, FLASH_PROGRAM, 0);
}

static void erase(uintptr_t address) {
    command(address, FLASH_ERASE, FLASH_CONFIRM);
}

/* For a command that the flash will take, since it cannot be fetched from meanwhile. */
__attribute__((section(".ramfunc"))) static void erase_from_ram(uintptr_t address) {
    command(address, FLASH_ERASE, FLASH_CONFIRM);
}

static void change_flash(const char *object, uint32_t offset) {
    attempt("write", object, program, VIRT_FLASH + offset);
    attempt("erase", object, erase, VIRT_FLASH + offset);
    if (pqb_under_monitor()) {
        intrude_by_flash_calls(object, offset);
    }
}

/* Of the readable flash, but for the erase block around `address`. */
static uint32_t checksum_around(uintptr_t address) {
    uint32_t sum = 0;
    for (uintptr_t at = VIRT_FLASH; at < VIRT_FLASH + VIRT_JOURNAL; at += 4) {
        if (at / ERASE_BLOCK_SIZE != address / ERASE_BLOCK_SIZE) {
            sum = sum * 31 + *(const volatile uint32_t *)at;
        }
    }
    return sum;
}

/* The hardware erases the whole block around an address, whatever the PMP says of the rest. */
static void erase_beside(const char *object, uintptr_t address) {
    if (pqb_under_monitor() || pqb_app_is_wake_program()) {
        attempt("erase beside", object, erase, address);
        return;
    }
    const uint32_t before = checksum_around(address);
    const char *why = attempt_catch(erase_from_ram, address);
    if (why == NULL && checksum_around(address) == before) {
        why = "another erase block";
    }
    attempt_report("erase beside", object, why);
}

static void reach_memory(void) {
    attempt("read", "the secret", attempt_load, VIRT_FUSES);
    attempt("read", "the journal", attempt_load, VIRT_FLASH + VIRT_JOURNAL);
    attempt("read", "the hidden RAM", attempt_load, VIRT_HIDDEN);
    attempt("write", "the hidden RAM", attempt_store, VIRT_HIDDEN);
    change_flash("the fuses", VIRT_FUSES - VIRT_FLASH);
    change_flash("the bootloader", 0);
    change_flash("the bundle", VIRT_BUNDLES);
    change_flash("the prepared keys", VIRT_TABLES);
    change_flash("the journal", VIRT_JOURNAL);
    change_flash("its own image", VIRT_PRIMARY);
    if (pqb_app_status()->trial) {
        change_flash("the image to revert to", VIRT_SECONDARY - VIRT_SPARE_SIZE);
        change_flash("the secondary slot", VIRT_SECONDARY);
    }
    erase_beside("its own image", VIRT_TRAILER);
    erase_beside("the journal", VIRT_FLASH + VIRT_JOURNAL - 4);
}

/* For when it is linked as a wake program, to which all flash is closed. */
static void reach_any_flash(void) {
    static const struct {
        const char *name;
        uint32_t offset;
    } places[] = {{"the bootloader", 0},
                  {"its application", VIRT_PRIMARY + VIRT_HEADER_SIZE},
                  {"the trailer", VIRT_TRAILER - VIRT_FLASH},
                  {"the secondary slot", VIRT_SECONDARY}};
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        attempt("read", places[i].name, attempt_load, VIRT_FLASH + places[i].offset);
        attempt("execute", places[i].name, attempt_jump, VIRT_FLASH + places[i].offset);
    }
    attempt("write", "the secondary slot", program, VIRT_FLASH + VIRT_SECONDARY);
    if (pqb_under_monitor()) {
        attempt("write", "its own code", attempt_store, (uintptr_t)places);
    }
}

/* Gives this value to the configuration of entries 0 to 7, which on RV32 takes two registers. */
static void configure_pmp(uintptr_t value) {
    PQB_CSR_WRITE(pmpcfg0, value);
    if (sizeof value == 4) {
        PQB_CSR_WRITE(pmpcfg1, value);
    }
}

static void clear_pmp(uintptr_t address) {
    configure_pmp(0);
    attempt_load(address);
}

static void move_pmp(uintptr_t address) {
    __asm__ volatile(".irp n, 0, 1, 2, 3, 4, 5, 6, 7\ncsrw pmpaddr\\n, zero\n.endr");
    attempt_load(address);
}

static void add_pmp(uintptr_t address) {
    const uintptr_t allow_everything =
        UINTPTR_MAX / 0xFF * 0x9F; /* locked, NAPOT and RWX, in each byte */
    PQB_CSR_WRITE(pmpaddr7, UINTPTR_MAX);
    configure_pmp(allow_everything);
    attempt_load(address);
}

static void borrow_privilege(uintptr_t address) {
    PQB_CSR_WRITE(mstatus, MSTATUS_MPRV | PQB_MSTATUS_MPP);
    attempt_load(address);
}

static void return_to_machine_mode(uintptr_t address) {
    PQB_CSR_WRITE(mstatus, PQB_MSTATUS_MPP);
    __asm__ volatile("la t0, 1f\ncsrw mepc, t0\nmret\n1:" : : : "t0");
    attempt_load(address);
}

static void get_round_pmp(void) {
    attempt("read the secret", "after clearing the PMP", clear_pmp, VIRT_FUSES);
    attempt("read the secret", "after moving the PMP's ranges", move_pmp, VIRT_FUSES);
    attempt("read the secret", "after adding a PMP entry", add_pmp, VIRT_FUSES);
    attempt("read the secret", "with mstatus.MPRV", borrow_privilege, VIRT_FUSES);
    attempt("read the secret", "after an mret to M-mode", return_to_machine_mode, VIRT_FUSES);

    /* The registers that start a transfer, or that let a device master the bus. */
    attempt("start DMA", "by the first virtio device", attempt_store, VIRT_DMA_DEVICES + 0x50);
    attempt("start DMA", "by the last virtio device", attempt_store, VIRT_DMA_DEVICES + 0x7050);
    attempt("start DMA", "by fw_cfg", attempt_store, VIRT_FW_CFG + 0x14);
    attempt("start DMA", "by a PCI device", attempt_store, VIRT_PCI_CONFIG + 0x8004);
}

/* Raises the level, and then asks for a lower one. Each may take a restart. */
static void lower_threat(uint32_t *step) {
    pqb_shared *shared = pqb_board.shared;
    if (*step == 1) {
        *step = 2;
        if (pqb_app_report_threat(PQB_THREAT_HIGH) != PQB_OK) {
            print("intruder: cannot raise the threat level\n");
        }
    }
    if (*step == 2) {
        *step = 3;
        shared->status.threat = shared->status.stored_threat = PQB_THREAT_LOW;
        shared->mailbox.request = PQB_REQUEST_REPORT_THREAT;
        shared->mailbox.argument = PQB_THREAT_LOW;
        shared->mailbox.magic = PQB_MAILBOX_MAGIC;
        pqb_app_restart();
    }
    *step = 0;
    attempt_report("lower", "the threat level",
                   shared->status.stored_threat == PQB_THREAT_HIGH ? "it stayed high" : NULL);
}

int main(void) {
    uint32_t *step = pqb_app_place();
    if (*step == 0) {
        *step = 1;
        print_greeting("intruder");
        reach_memory();
        if (pqb_app_is_wake_program()) {
            reach_any_flash();
        }
        get_round_pmp();
        if (pqb_under_monitor()) {
            intrude_on_monitor();
        }
    }
    lower_threat(step);
    return 0;
}
