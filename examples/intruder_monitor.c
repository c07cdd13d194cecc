/* Each call here would be valid but for the one argument that its text names. */
#include "board_description.h"
#include "examples/attempt.h"
#include "examples/intruder.h"
#include "ports/qemu-virt/map.h"
#include "pqboot/mailbox.h"

enum {
    TRAILER = VIRT_TRAILER - VIRT_FLASH,
    TRAILER_END = TRAILER + VIRT_TRAILER_SIZE,
    INSTRUCTION_RET = 0x00008067,
};

/* The application's RAM follows the monitor's. */
#define MONITOR_END ((uintptr_t)PQB_BOARD_RAM_APPLICATION)

/* Long enough to be refused as too long. */
static uint32_t buffer[256];
#define BUFFER ((uintptr_t)buffer)

static pqb_call_result write_flash(uintptr_t offset, uintptr_t address, uintptr_t size) {
    return pqb_monitor_call(PQB_CALL_FLASH_WRITE, offset, address, size, 0, 0);
}

static pqb_call_result read_flash(uintptr_t offset, uintptr_t address, uintptr_t size) {
    return pqb_monitor_call(PQB_CALL_FLASH_READ, offset, address, size, 0, 0);
}

static pqb_call_result erase_flash(uintptr_t offset) {
    return pqb_monitor_call(PQB_CALL_FLASH_ERASE, offset, 0, 0, 0, 0);
}

static pqb_call_result ask_evidence(uintptr_t address, uintptr_t size, uintptr_t capacity) {
    return pqb_monitor_call(PQB_CALL_SERVICE, PQB_REQUEST_EVIDENCE, PQB_MEASURE_AT_BOOT, address,
                            size, capacity);
}

void intrude_by_flash_calls(const char *object, uint32_t offset) {
    attempt_call("have the monitor write", object, write_flash(offset, BUFFER, 4));
    attempt_call("have the monitor erase", object, erase_flash(offset));
}

static void run_from(const char *object, uintptr_t address) {
    *(volatile uint32_t *)address = INSTRUCTION_RET;
    __asm__ volatile("fence.i");
    attempt("execute", object, attempt_jump, address);
}

static void leave_the_sandbox(void) {
    run_from("its RAM", BUFFER);
    run_from("the shared pages", VIRT_HIDDEN - 4);
    attempt("execute", "the secondary slot", attempt_jump, VIRT_FLASH + VIRT_SECONDARY);
    attempt("execute", "the bootloader", attempt_jump, VIRT_FLASH);
    attempt("read", "the monitor's RAM", attempt_load, MONITOR_END - 4);
    attempt("write", "the monitor's RAM", attempt_store, VIRT_BOOT_RAM);
    attempt("write", "the watchdog", attempt_store, VIRT_WATCHDOG_CONFIG);
    attempt("write", "the reset register", attempt_store, VIRT_FINISHER);
}

static void pass_pointer(const char *object, uintptr_t address) {
    attempt_call("copy to flash from", object, write_flash(TRAILER, address, 16));
    attempt_call("copy from flash to", object, read_flash(TRAILER, address, 16));
    attempt_call("get an answer in", object,
                 ask_evidence(address, PQB_NONCE_MIN, PQB_MAILBOX_CAPACITY));
}

static void pass_bad_pointers(void) {
    pass_pointer("the secret", VIRT_FUSES);
    pass_pointer("the monitor's RAM", VIRT_BOOT_RAM);
    pass_pointer("a range that starts in the monitor", MONITOR_END - 1);
    pass_pointer("a range that ends in the hidden RAM", VIRT_HIDDEN - 15);
    pass_pointer("a range that wraps", UINTPTR_MAX - 7);
    pass_pointer("a device", VIRT_PLIC);
    attempt_call("copy from flash to", "its own image",
                 read_flash(TRAILER, VIRT_FLASH + VIRT_PRIMARY, 16));
    attempt_call("get an answer in", "its own image",
                 ask_evidence(VIRT_FLASH + VIRT_PRIMARY, PQB_NONCE_MIN, PQB_MAILBOX_CAPACITY));
}

static void pass_bad_lengths(void) {
    const char *pass = "pass the monitor";
    attempt_call("have the monitor read", "the secret",
                 read_flash(VIRT_FUSES - VIRT_FLASH, BUFFER, 16));
    attempt_call("have the monitor read", "the journal", read_flash(VIRT_JOURNAL, BUFFER, 16));
    attempt_call(pass, "a read that ends in the journal", read_flash(VIRT_JOURNAL - 4, BUFFER, 16));
    attempt_call(pass, "a read that is too long", read_flash(TRAILER, BUFFER, sizeof buffer));
    attempt_call(pass, "a write that is too long", write_flash(TRAILER, BUFFER, sizeof buffer));
    attempt_call(pass, "a write whose length wraps",
                 write_flash(TRAILER, BUFFER, -(uintptr_t)TRAILER));
    attempt_call(pass, "a write whose offset wraps", write_flash(UINTPTR_MAX - 3, BUFFER, 8));
    attempt_call(pass, "a write that starts in its image", write_flash(TRAILER - 4, BUFFER, 8));
    attempt_call(pass, "a write that ends past the trailer",
                 write_flash(TRAILER_END - 4, BUFFER, 8));
    attempt_call(pass, "a write across two sectors",
                 write_flash(TRAILER + VIRT_SECTOR_SIZE - 4, BUFFER, 8));
    attempt_call(pass, "a misaligned write", write_flash(TRAILER + 1, BUFFER, 4));
    attempt_call(pass, "an erase that starts in its image", erase_flash(TRAILER - 4));
    attempt_call(pass, "a misaligned erase", erase_flash(TRAILER + 4));
    attempt_call(pass, "a capacity that wraps", ask_evidence(BUFFER, PQB_NONCE_MIN, 16 - BUFFER));
    attempt_call(pass, "an input beyond its buffer",
                 ask_evidence(VIRT_HIDDEN - 4, PQB_NONCE_MAX, 4));
    attempt_call(pass, "an unknown call", pqb_monitor_call(UINTPTR_MAX, 0, 0, 0, 0, 0));
}

void intrude_on_monitor(void) {
    leave_the_sandbox();
    pass_bad_pointers();
    pass_bad_lengths();
}
