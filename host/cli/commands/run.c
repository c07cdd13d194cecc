#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/names.h"
#include "host/base/number.h"
#include "host/base/process.h"
#include "host/base/signals.h"
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/exit_status.h"
#include "host/cli/interrupt.h"
#include "host/cli/output.h"
#include "host/cli/print/boot.h"
#include "host/emulator/sources.h"
#include "host/emulator/terminal.h"
#include "host/provision/folder.h"
#include "host/provision/provision.h"

enum {
    DEFAULT_TIMEOUT = 120,
    LINKED_TIMEOUT = 600, /* a full slot takes long to cross the serial link */
    MAX_FAULTS = 3,       /* in a row, outside a trial */
};

typedef struct {
    const char *folder;
    energy_profile profile;
    device_conditions conditions;
    source_maps *sources;
    double timeout; /* 0 for none */
    double deadline;
} session;

static bool read_battery(const char *text, uint32_t *battery) {
    static const number_kind kind = {"a percentage from 0 to 100, or 'unknown'", 0, 100, false,
                                     number_percent};
    double percent = 100;
    if (text != NULL && strcasecmp(text, "unknown") == 0) {
        percent = PQB_BATTERY_UNKNOWN;
    } else if (text != NULL && !number_read("--battery", text, &kind, &percent)) {
        return false;
    }
    *battery = (uint32_t)percent;
    return true;
}

static bool read_options(const cli_args *args, session *self) {
    static const number_unit seconds[] = {{"", 1}, {"s", 1}, {0}};
    static const number_kind timeout = {"a time from 0.01 to 86400 seconds", 0.01, 86400, false,
                                        seconds};
    const char *threat = cli_value(args, "threat");
    device_conditions *conditions = &self->conditions;
    *conditions = (device_conditions){
        .inputs = {.cause = cli_flag(args, "warm") ? PQB_CAUSE_WAKE : PQB_CAUSE_POWER_ON,
                   .tamper = cli_flag(args, "tamper"),
                   .recovery = cli_flag(args, "recovery")},
        .console = output_is_json() ? STDERR_FILENO : STDOUT_FILENO,
        .measure_ram = cli_flag(args, "measure-ram"),
    };
    if (threat != NULL && !threat_parse(threat, &conditions->inputs.threat)) {
        return FAIL(ERROR_INPUT, "--threat: '%s' is not low, elevated or high", threat);
    }
    if (!read_battery(cli_value(args, "battery"), &conditions->inputs.battery) ||
        !cli_number(args, "cut-power", 1, UINT32_MAX, &conditions->cut_power) ||
        !profile_load(cli_value(args, "profile"), &self->profile)) {
        return false;
    }
    conditions->inputs.energy = profile_rates(&self->profile);
    return !cli_flag(args, "timeout") ||
           number_read("--timeout", cli_value(args, "timeout"), &timeout, &self->timeout);
}

/* Runs the device through its resets, until it stops. */
static bool run_device(const session *self, device_conditions conditions) {
    device_boot boot;
    unsigned faults = 0;
    do {
        const double left = self->deadline - debugger_clock(conditions.gdb);
        conditions.timeout = self->timeout > 0 ? fmax(left, 1e-3) : 0;
        if (!device_reset(self->folder, &conditions, &boot)) {
            return false;
        }
        if (!sources_locate(self->sources, self->folder, &boot.fault)) {
            output_warning("%s: no --elf file is the program that faulted", self->folder);
        }
        print_boot(&conditions, &boot, &self->profile);
        faults = boot.next_cause == PQB_CAUSE_FAULT && !boot.status.trial ? faults + 1 : 0;
        conditions.inputs.cause = boot.next_cause;
        conditions.inputs.recovery = false;
        conditions.cut_power -= conditions.cut_power != 0 ? boot.flash_operations : 0;
    } while (boot.ending == DEVICE_RESET && faults < MAX_FAULTS);

    switch (boot.ending) {
    case DEVICE_RESET:
        return FAIL(ERROR_REFUSED, "%s: it faulted %d times in a row%s", self->folder, MAX_FAULTS,
                    boot.fault.at.function[0] != '\0' || boot.fault.caller.function[0] != '\0'
                        ? ""
                        : "; is the image linked for this board? --elf names the line");
    case DEVICE_REFUSED:
        if (boot.status.failure == PQB_NO_FAILURE) {
            return FAIL(ERROR_REFUSED, "%s: it is in recovery with nothing on its UART; add --pty",
                        self->folder);
        }
        return FAIL(ERROR_REFUSED, "%s: nothing to boot: %s", self->folder,
                    reason_explanation(boot.status.failure) != NULL
                        ? reason_explanation(boot.status.failure)
                        : "unknown reason");
    case DEVICE_TIMED_OUT:
        return FAIL_TIMEOUT("%s: still running after %g s; see --timeout", self->folder,
                            self->timeout);
    default:
        return true;
    }
}

static bool stage(const session *self, const char *path) {
    board target;
    AUTO_BUFFER image = {0};
    if (!device_board(self->folder, &target) || !device_read_image(&target, path, &image)) {
        return false;
    }
    /* The secondary slot may hold the only image to revert to. Two power-ons free it: one to finish
     * an install, and one to end its trial. */
    const pqb_inputs *inputs = &self->conditions.inputs;
    const device_conditions power_on = {
        .inputs = {.battery = inputs->battery, .threat = inputs->threat, .energy = inputs->energy},
        .console = self->conditions.console};
    for (unsigned attempt = 0; attempt <= 2; attempt++) {
        bool busy = false;
        if (!device_is_mid_update(self->folder, &busy)) {
            return false;
        }
        if (!busy) {
            return device_stage(self->folder, &image);
        }
        output_warning(
            "%s: an update is unfinished or unconfirmed; starting the device to settle it",
            self->folder);
        if (!run_device(self, power_on)) {
            return false;
        }
    }
    return FAIL(ERROR_REFUSED, "%s: its last update does not end, so nothing was staged",
                self->folder);
}

static bool connect_uart(session *self, terminal *line, const char *link) {
    AUTO_HOLD held = signals_hold();
    board target;
    if (!device_board(self->folder, &target) || !terminal_open(line, link)) {
        return false;
    }
    interrupt_removes_link(link);
    fprintf(stderr, "pqboot: the UART is on %s\n", line->path);
    self->conditions.terminal = line->device_end;
    return true;
}

static bool connect_link(session *self, bridge *link, const char *url) {
    self->conditions.link = link;
    return bridge_open(link, url) || error_prefix("--server");
}

static bool connect_debugger(const cli_args *args, session *self, debugger *gdb) {
    uint32_t port = 0;
    board target;
    if (!cli_number(args, "gdb", 0, UINT16_MAX, &port) || !device_board(self->folder, &target)) {
        return false;
    }
    if (!debugger_open(gdb, (uint16_t)port)) {
        return error_prefix("--gdb");
    }
    fprintf(stderr, "pqboot: waiting for gdb on 127.0.0.1:%u\n", gdb->port);
    self->conditions.gdb = gdb;
    return true;
}

static bool read_sources(const cli_args *args, source_maps *sources) {
    const cli_given *given = NULL;
    for (size_t i = 0; (given = cli_repeated(args, "elf", i)) != NULL; i++) {
        if (!sources_add(sources, given->values[0])) {
            return false;
        }
    }
    return true;
}

static bool run(const cli_args *args) {
    const char *link = cli_value(args, "pty-link");
    const bool pty = cli_flag(args, "pty") || link != NULL;
    const double timeout = cli_flag(args, "server") ? LINKED_TIMEOUT : DEFAULT_TIMEOUT;
    const bool debugs = cli_flag(args, "gdb");
    AUTO_SOURCES sources = {0};
    session self = {
        .folder = args->operands[0], .sources = &sources, .timeout = pty || debugs ? 0 : timeout};
    AUTO_DEBUGGER gdb = {0};
    AUTO_TERMINAL line = {0};
    AUTO_BRIDGE radio = {0};
    const char *server = cli_value(args, "server");
    if (!read_options(args, &self) || !read_sources(args, &sources) ||
        (server != NULL && !connect_link(&self, &radio, server)) ||
        (pty && !connect_uart(&self, &line, link)) ||
        (debugs && !connect_debugger(args, &self, &gdb))) {
        return false;
    }
    self.deadline = process_clock() + self.timeout;
    const bool done = (!cli_flag(args, "stage") || stage(&self, cli_value(args, "stage"))) &&
                      run_device(&self, self.conditions);
    debugger_report_exit(&gdb, exit_status());
    return done;
}

static const cli_option options[] = {
    {.name = "battery", .values = "PCT", .help = "the battery level (100), or 'unknown'"},
    {.name = "threat",
     .values = "LEVEL",
     .help = "the board's threat input: low, elevated or high"},
    {.name = "warm", .help = "wake from sleep, with retention RAM as the last run left it"},
    {.name = "stage",
     .values = "IMAGE",
     .help = "first stage an image or a bundle, and ask for its install"},
    {.name = "server",
     .values = "coap://HOST:PORT",
     .help = "give the board a link that reaches this server"},
    {.name = "tamper", .help = "hold the board's tamper input active"},
    {.name = "recovery", .help = "hold the board's recovery input during the first reset"},
    {.name = "pty", .help = "put the UART on a pseudo-terminal, for serial recovery"},
    {.name = "pty-link", .values = "PATH", .help = "the same, with a symbolic link to it"},
    {.name = "gdb", .values = "PORT", .help = "wait for a debugger on 127.0.0.1; 0 picks a port"},
    {.name = "elf",
     .values = "FILE",
     .help = "an application's ELF file, to name the line of a fault",
     .use = CLI_REPEATED},
    {.name = "timeout",
     .values = "S",
     .help = "give up after this many seconds (120; --server: 600; --pty, --gdb: never)"},
    {.name = "cut-power",
     .values = "N",
     .help = "lose power inside the bootloader's Nth flash operation"},
    {.name = "measure-ram", .help = "report the bootloader's RAM, at a small cost in instructions"},
    PROFILE_OPTION,
    {0},
};

const cli_command run_command = {
    .name = "run",
    .operands = "DEVICE",
    .summary = "Power a device on in QEMU, until it powers off or sleeps",
    .details =
        "Each reset is reported after its application's output. Instructions are exact, from\n"
        "reset to hand-off. Time and energy are estimates from the profile, and include the\n"
        "radio's time on the air for what the application then sent and received.",
    .options = options,
    .run = run,
};
