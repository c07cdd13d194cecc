/* The board as the bootloader and applications see it. Each program keeps the struct that it uses.
 *
 * Under `pqboot run`, the hidden page stands in for the reset controller and the battery gauge,
 * and takes each boot's report. A real board reads its own registers, and needs no report. */
#include <pqboot/app_board.h>
#include <pqboot/port/port.h>

#include "board_description.h"
#include "drivers.h"
#include "lib/format/harness.h"

#define HIDDEN ((harness_hidden *)PQB_BOARD_RAM_HIDDEN)
#define IDENTITY ((const pqb_identity *)PQB_BOARD_FUSES_ADDRESS)

static void reset(void) {
    my_end_emulator(HARNESS_EXIT_RESET);
}

static void fault(void) {
    my_end_emulator(HARNESS_EXIT_FAULT);
}

static void deep_sleep(void) {
    my_end_emulator(HARNESS_EXIT_SLEEP);
}

static void power_off(void) {
    my_end_emulator(HARNESS_EXIT_POWER_OFF);
}

static pqb_inputs read_inputs(void) {
    return (pqb_inputs){.cause = (pqb_cause)HIDDEN->sensors.cause,
                        .battery = HIDDEN->sensors.battery,
                        .energy = HIDDEN->sensors.energy,
                        .development = IDENTITY->development == PQB_IDENTITY_DEVELOPMENT};
}

static void leave_report(const pqb_boot_report *report, harness_outcome outcome) {
    HIDDEN->report.status = *report->status;
    HIDDEN->report.meter = *report->meter;
    HIDDEN->report.outcome = outcome;
}

static uintptr_t prepare_start(const pqb_boot_report *report) {
    leave_report(report, HARNESS_OUTCOME_BOOTED);
    return HIDDEN->sensors.answer_only ? PQB_START_NOTHING : report->entry;
}

static void refused(const pqb_boot_report *report, bool recovery_follows) {
    (void)recovery_follows;
    leave_report(report, HARNESS_OUTCOME_REFUSED);
}

#define DRIVERS                                                                                    \
    .flash.mapped = (const uint8_t *)PQB_BOARD_FLASH_ADDRESS, .flash.write = my_flash_write,       \
    .flash.erase = my_flash_erase, .watchdog_feed = my_watchdog_feed,                              \
    .watchdog_stop = my_watchdog_stop, .reset = reset, .fault = fault, .sleep = deep_sleep,        \
    .power_off = power_off

const pqb_port pqb_this_port = {
    PQB_PORT_DEFAULTS(PQB_BOARD_RAM_SHARED),
    PQB_PORT_IDENTITY(IDENTITY),
    DRIVERS,
    .retention = HIDDEN->retention,
    .instructions_at_handoff = &HIDDEN->report.instructions,
    .begin = my_stop_bus_masters,
    .read_inputs = read_inputs,
    .prepare_start = prepare_start,
    .refused = refused,
    .watchdog_start = my_watchdog_start,
};

const pqb_app_board pqb_board = {PQB_APP_BOARD_DEFAULTS(PQB_BOARD_RAM_SHARED), DRIVERS,
                                 .console = my_console};
