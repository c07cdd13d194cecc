/* One reset of a device is one QEMU process, because PMP locks and stale translated code both
 * survive a reset inside QEMU. */
#include <string.h>

#include "host/base/error.h"
#include "host/base/process.h"
#include "host/emulator/device.h"
#include "host/emulator/machine.h"
#include "host/provision/folder.h"

/* clang-format off */
static const char *const on_every_machine[] = {
    "-bios", "none", "-display", "none", "-monitor", "none", "-nic", "none",
    "-no-reboot", "-icount", "shift=0,sleep=off", NULL};
/* clang-format on */

static void add(buffer *arguments, const char *const *list) {
    for (; *list != NULL; list++) {
        buffer_append(arguments, (const void *)list, sizeof *list);
    }
}

/* Each word ends with a zero byte. */
static void add_words(buffer *arguments, const buffer *words) {
    for (size_t at = 0; at < words->size; at += strlen((const char *)words->data + at) + 1) {
        add(arguments, (const char *const[]){(const char *)words->data + at, NULL});
    }
}

static void pump(void *context, int milliseconds) {
    const device_conditions *conditions = context;
    if (conditions->gdb != NULL) {
        debugger_pump(conditions->gdb, milliseconds);
    }
    if (conditions->link != NULL) {
        bridge_pump(conditions->link, conditions->gdb != NULL ? 0 : milliseconds);
    }
}

/* With sleep=off, QEMU takes a breakpoint for an idle core and skips to the watchdog's expiry. */
static void add_debugger(buffer *arguments, const char *socket) {
    add(arguments, (const char *const[]){"-chardev", socket, "-gdb", "chardev:gdb", "-S", "-icount",
                                         "sleep=on", NULL});
}

static bool run_qemu(const device_folder *folder, const device_conditions *conditions,
                     buffer *errors, process_result *result) {
    const int link_end = conditions->link != NULL ? conditions->link->device_end : 0;
    const int gdb_end = conditions->gdb != NULL ? conditions->gdb->qemu_end : 0;
    AUTO_TEXT gdb_socket = text_format("socket,id=gdb,fd=%d", gdb_end);
    AUTO_TEXT terminal_set = text_format("set=1,fd=%d", conditions->terminal);
    AUTO_TEXT link_socket = text_format("socket,id=link,fd=%d", link_end);
    /* As a "pipe", unlike as "stdio", QEMU leaves a terminal's settings to its client. */
    const char *const on_terminal[] = {"-add-fd", terminal_set, "-serial", "pipe:/dev/fdset/1",
                                       NULL};
    const char *const on_console[] = {"-serial", "stdio", NULL};
    AUTO_BUFFER arguments = {0};
    AUTO_BUFFER machine = {0};
    AUTO_BUFFER link = {0};
    machine_options(&folder->board, folder->lock, &machine);
    add_words(&arguments, &machine);
    add(&arguments, on_every_machine);
    add(&arguments, conditions->terminal != 0 ? on_terminal : on_console);
    if (conditions->link != NULL) {
        add(&arguments, (const char *const[]){"-chardev", link_socket, NULL});
        machine_link_options(&folder->board, &link);
        add_words(&arguments, &link);
    }
    if (conditions->gdb != NULL) {
        add_debugger(&arguments, gdb_socket);
    }
    buffer_extend(&arguments, 0, sizeof(char *));
    const process_request request = {.arguments = (const char *const *)arguments.data,
                                     .output_file = conditions->console,
                                     .errors = errors,
                                     .timeout = gdb_end != 0 ? 0 : conditions->timeout,
                                     .shared_files = {conditions->terminal, link_end, folder->lock},
                                     .meanwhile = link_end != 0 || gdb_end != 0 ? pump : NULL,
                                     .context = (void *)conditions};
    return process_run(&request, result);
}

/* NULL on a board that gives its ending as QEMU's exit status. */
static uint8_t *ending_byte(const device_folder *folder) {
    const board *target = &folder->board;
    return target->qemu.ending != 0 ? folder->ram + (target->qemu.ending - target->ram.start)
                                    : NULL;
}

static void set_up(const device_folder *folder, const device_conditions *conditions) {
    const pqb_inputs *inputs = &conditions->inputs;
    const board_ram *ram = &folder->board.ram;
    harness_hidden *hidden = folder->hidden;
    const uint32_t lost = inputs->cause == PQB_CAUSE_POWER_ON ? ram->size
                          : inputs->cause == PQB_CAUSE_WAKE   ? ram->shared - ram->start
                                                              : ram->application - ram->start;
    memset(folder->ram, HARNESS_RAM_PAINT, lost);
    if (ending_byte(folder) != NULL) {
        *ending_byte(folder) = 0;
    }
    *folder->fault = (harness_fault_notes){0};
    hidden->report = (harness_report){0};
    hidden->sensors = (harness_sensors){.cause = inputs->cause,
                                        .battery = inputs->battery,
                                        .threat = inputs->threat,
                                        .tamper = inputs->tamper,
                                        .recovery = inputs->recovery,
                                        .energy = inputs->energy,
                                        .cut_power = conditions->cut_power,
                                        .measure_ram = conditions->measure_ram,
                                        .serial = conditions->terminal != 0,
                                        .answer_only = conditions->answer_only};
}

static void end_in_reset(device_boot *boot, pqb_cause cause) {
    boot->ending = DEVICE_RESET;
    boot->next_cause = cause;
}

/* False if the number is not one of the board's. */
static bool read_ending(int status, device_boot *boot) {
    switch (status) {
    case HARNESS_EXIT_POWER_OFF:
        boot->ending = DEVICE_POWERED_OFF;
        return true;
    case HARNESS_EXIT_SLEEP:
        boot->ending = DEVICE_ASLEEP;
        return true;
    case HARNESS_EXIT_POWER_CUT:
        boot->ending = DEVICE_POWER_CUT;
        return true;
    case HARNESS_EXIT_PMP:
        boot->booted = false;
        boot->status.failure = PQB_ERR_BOARD_PMP;
        boot->ending = DEVICE_REFUSED;
        return true;
    case HARNESS_EXIT_REFUSED:
        boot->ending = boot->booted ? DEVICE_POWERED_OFF : DEVICE_REFUSED;
        return true;
    case HARNESS_EXIT_RESET:
        end_in_reset(boot, PQB_CAUSE_SOFTWARE);
        return true;
    case HARNESS_EXIT_FAULT:
        end_in_reset(boot, PQB_CAUSE_FAULT);
        return true;
    case 0:
        /* A watchdog guards only a trial and a wake program, so otherwise this is an application
         * that used QEMU's own way of powering off. */
        boot->ending = DEVICE_POWERED_OFF;
        if (boot->status.trial || boot->status.why == PQB_STATUS_WHY_TICKET) {
            end_in_reset(boot, PQB_CAUSE_WATCHDOG);
        }
        return boot->booted;
    default:
        return false;
    }
}

/* Skips the lines of warnings that QEMU starts with. */
static const char *first_error(const char *text) {
    for (const char *end = strchr(text, '\n');
         end != NULL && memmem(text, (size_t)(end - text), ": warning: ", 11) != NULL;
         end = strchr(text, '\n')) {
        text = end + 1;
    }
    return text;
}

bool device_reset(const char *path, const device_conditions *conditions, device_boot *boot) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, path) ||
        (conditions->gdb != NULL && !debugger_begin_reset(conditions->gdb, conditions->timeout))) {
        return false;
    }
    if (conditions->link != NULL && folder.board.qemu.link == QEMU_LINK_NONE) {
        return FAIL(ERROR_INPUT, "%s: %s has no link", path, folder.board.name);
    }
    set_up(&folder, conditions);
    AUTO_BUFFER errors = {0};
    process_result result;
    if (!run_qemu(&folder, conditions, &errors, &result)) {
        return false;
    }
    const harness_report *report = &folder.hidden->report;
    *boot = (device_boot){.booted = report->outcome == HARNESS_OUTCOME_BOOTED,
                          .instructions = report->instructions,
                          .ram = report->ram,
                          .flash_operations = report->flash_operations,
                          .status = report->status,
                          .meter = report->meter,
                          .ending = DEVICE_TIMED_OUT};
    if (conditions->link != NULL) {
        boot->radio = bridge_end_reset(conditions->link);
    }
    const uint8_t *ending = result.status == 0 ? ending_byte(&folder) : NULL;
    if (conditions->gdb != NULL && conditions->gdb->killed) {
        boot->ending = conditions->gdb->timed_out ? DEVICE_TIMED_OUT : DEVICE_POWER_CUT;
    } else if (!result.timed_out && !read_ending(ending != NULL ? *ending : result.status, boot)) {
        const char *text = first_error((const char *)errors.data);
        return FAIL(ERROR_UNAVAILABLE, "%s: QEMU ended with status %d: %.*s", path, result.status,
                    (int)strcspn(text, "\n"), text);
    }
    if (boot->next_cause == PQB_CAUSE_FAULT) {
        boot->fault = fault_from_notes(folder.fault);
    }
    if (boot->ending == DEVICE_POWER_CUT) {
        memset(folder.ram, HARNESS_RAM_PAINT, folder.board.ram.size);
    }
    return device_folder_settle_staged(&folder, &boot->status);
}
