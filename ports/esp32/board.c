/* An ESP32 chip as the RISC-V bootloader sees it. */
#include "arch/riscv/csr.h"
#include "arch/riscv/resident.h"
#include "core/recovery.h"
#include "crypto/bytes.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"
#include "ports/esp32/notes.h"

/* The mask ROM's reasons for a reset. */
enum {
    RESET_SOFTWARE = 0x03,
    RESET_DEEP_SLEEP = 0x05,
    RESET_CPU_SOFTWARE = 0x0C,
    RESET_WATCHDOGS = 1 << 0x07 | 1 << 0x08 | 1 << 0x09 | 1 << 0x0B | 1 << 0x0D | 1 << 0x10 |
                      1 << 0x11 | 1 << 0x12,
};

/* In retention RAM, behind the PMP. */
extern struct {
    uint8_t retention[PQB_RETENTION_SIZE];
    uint32_t unused_count; /* by the hand-off the counter counts cycles again */
} pqb_esp_hidden;

extern uint8_t pqb_esp_shelter[ESP_SHELTER_SIZE];
_Static_assert(ESP_SHELTER_SIZE >= PQB_SHELTER_SIZE, "the shelter must fit its place");

static _Alignas(4) uint8_t secret[PQB_SECRET_SIZE];

static uint32_t read_instructions(void *context) {
    (void)context;
    return PQB_CSR_READ(0x7E2);
}

static const pqb_port port = {
    .flash = {.read = pqb_esp_flash_read,
              .write = pqb_esp_flash_write,
              .erase = pqb_esp_flash_erase,
              .layout = &pqb_esp_layout},
    .secret = secret,
    .roots = pqb_esp_this_device.roots,
    .retention = pqb_esp_hidden.retention,
    .mailbox = &pqb_esp_shared.mailbox,
    .shelter = pqb_esp_shelter,
    .instructions = read_instructions,
};

/* The loader has stopped the bus masters, so the secret may now be in RAM. */
static void begin(void) {
    pqb_esp_chip_close_wake_stub();
    pqb_esp_secret_derive(secret);
}

static pqb_cause read_cause(void) {
    const uint32_t reason = pqb_rom_reset_reason(0);
    const uint32_t note = pqb_esp_reset_note[0];
    pqb_esp_reset_note[0] = 0;
    if (reason == RESET_SOFTWARE || reason == RESET_CPU_SOFTWARE) {
        return note == ESP_NOTE_FAULT   ? PQB_CAUSE_FAULT
               : note == ESP_NOTE_SLEEP ? PQB_CAUSE_WAKE
                                        : PQB_CAUSE_SOFTWARE;
    }
    if (reason == RESET_DEEP_SLEEP) {
        return PQB_CAUSE_WAKE;
    }
    return reason < 32 && (RESET_WATCHDOGS >> reason & 1) != 0 ? PQB_CAUSE_WATCHDOG
                                                               : PQB_CAUSE_POWER_ON;
}

static pqb_inputs read_inputs(void) {
    return (pqb_inputs){.cause = read_cause(),
                        .battery = pqb_esp_battery_percent(&pqb_esp_this_device.battery),
                        .energy = pqb_esp_this_device.energy};
}

static pqb_handoff read_handoff(void) {
    return (pqb_handoff)pqb_esp_this_device.handoff;
}

/* With the radio off this is only pseudo-random, which the services allow for. */
static void read_entropy(void *context, uint8_t out[PQB_ENTROPY_SIZE]) {
    (void)context;
    for (uint32_t i = 0; i < PQB_ENTROPY_SIZE; i++) {
        out[i] = (uint8_t)pqb_esp_random[0];
    }
}

static void print_field(const char *name, uint32_t value, uint32_t base) {
    char digits[10];
    uint32_t first = sizeof digits;
    do {
        digits[--first] = "0123456789ABCDEF"[value % base];
        value /= base;
    } while (value != 0);
    pqb_esp_print(name);
    pqb_esp_uart_write(digits + first, sizeof digits - first);
}

/* One line, which fits the UART's FIFO and so does not hold the boot up. */
static void report(const pqb_status *status) {
    const uint32_t instructions = read_instructions(NULL);
    print_field("pqboot: cause=", status->cause, 10);
    print_field(" battery=", status->battery, 10);
    print_field(" threat=", status->threat, 10);
    print_field(" admission=", status->admission, 10);
    print_field(" mode=", status->mode, 10);
    print_field(" update=", status->update, 10);
    print_field(" failure=0x", status->failure, 16);
    print_field(" instructions=", instructions, 10);
    pqb_esp_print("\n");
}

static bool read_byte(void *context, uint8_t *byte) {
    (void)context;
    *byte = pqb_esp_uart_read();
    return true;
}

static void write_bytes(void *context, const void *data, uint32_t size) {
    (void)context;
    pqb_esp_uart_write(data, size);
}

static _Noreturn void recover(pqb_boot *boot) {
    static const pqb_serial uart = {read_byte, write_bytes, NULL};
    report(&boot->status);
    pqb_esp_print("pqboot: serial recovery\n");
    pqb_recovery_serve(boot, &uart);
    pqb_esp_reset();
}

static uintptr_t prepare_start(const pqb_boot *boot) {
    uint32_t entry = 0;
    const char *fault = pqb_esp_app_load(boot, &entry);
    if (fault != NULL) {
        /* An answer would vouch for a hand-off that does not happen. */
        pqb_wipe(&pqb_esp_shared.mailbox, sizeof pqb_esp_shared.mailbox);
        pqb_esp_print("pqboot: the application cannot start: ");
        pqb_esp_print(fault);
        pqb_esp_print("\n");
        if (boot->status.trial) {
            pqb_board_trap(); /* which reverts it */
        }
        recover(&pqb_this_boot);
    }
    pqb_esp_chip_prepare_start();
    pqb_esp_sha_forget();
    report(&boot->status);
    PQB_CSR_WRITE(0x7E0, 1); /* delays in the ROM and in applications count cycles */
    return entry;
}

const pqb_boot_board pqb_platform = {
    .port = &port,
    .memory_map = pqb_esp_memory_map,
    .shared = &pqb_esp_shared,
    .instructions = &pqb_esp_hidden.unused_count,
    .stop_bus_masters = begin,
    .read_inputs = read_inputs,
    .read_handoff = read_handoff,
    .entropy = read_entropy,
    .prepare_start = prepare_start,
    .recover = recover,
    .watchdog_start = pqb_esp_watchdog_start,
    .watchdog_feed = pqb_esp_watchdog_feed,
    .watchdog_stop = pqb_esp_watchdog_stop,
    .reset = pqb_esp_reset,
    .sleep = pqb_esp_sleep,
};
