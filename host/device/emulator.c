/* One reset of a device is one QEMU process, because PMP locks and stale translated code both
 * survive a reset inside QEMU. */
#include <string.h>

#include "host/device/device.h"
#include "host/device/folder.h"
#include "host/util/error.h"
#include "host/util/process.h"
#include "ports/qemu-virt/map.h"

#define TEXT(value) #value
#define NUMBER(macro) TEXT(macro)

/* QEMU runs inside the device's folder, so that no user's path is parsed as its options. */
static const char flash_drive[] = "if=pflash,unit=0,format=raw,file=" DEVICE_FLASH;
static const char fuses_drive[] = "if=pflash,unit=1,format=raw,file=" DEVICE_FUSES;
static const char ram_object[] =
    "memory-backend-file,id=ram,share=on,size=256K,mem-path=" DEVICE_RAM;
static const char watchdog_device[] = "i6300esb,addr=" NUMBER(VIRT_WATCHDOG_SLOT);
static const char link_device[] = "pci-serial,chardev=link,addr=" NUMBER(VIRT_LINK_SLOT);
_Static_assert(VIRT_RAM_SIZE == 256 * 1024, "QEMU's arguments say so");

/* clang-format off */
static const char *const qemu_arguments[] = {
    "qemu-system-riscv32", "-M", "virt,memory-backend=ram", "-cpu", "sifive-e31", "-m", "256K",
    "-bios", "none", "-display", "none", "-monitor", "none", "-nic", "none",
    "-no-reboot", "-icount", "shift=0,sleep=off", "-object", ram_object,
    "-drive", flash_drive, "-drive", fuses_drive, "-device", watchdog_device};
/* clang-format on */

static void pump(void *link, int milliseconds) {
    bridge_pump(link, milliseconds);
}

static bool run_qemu(const char *path, const device_conditions *conditions, buffer *errors,
                     process_result *result) {
    const int link_end = conditions->link != NULL ? conditions->link->device_end : 0;
    AUTO_TEXT terminal_set = text_format("set=1,fd=%d", conditions->terminal);
    AUTO_TEXT link_socket = text_format("socket,id=link,fd=%d", link_end);
    /* As a "pipe", unlike as "stdio", QEMU leaves a terminal's settings to its client. */
    const char *const on_terminal[] = {"-add-fd", terminal_set, "-serial", "pipe:/dev/fdset/1"};
    const char *const on_console[] = {"-serial", "stdio"};
    /* The link's timeouts follow the real-time clock, which "rt" keeps from being stepped. */
    const char *const with_link[] = {"-chardev",  link_socket, "-device",
                                     link_device, "-rtc",      "clock=rt"};
    AUTO_BUFFER arguments = {0};
    buffer_append(&arguments, qemu_arguments, sizeof qemu_arguments);
    if (conditions->terminal != 0) {
        buffer_append(&arguments, on_terminal, sizeof on_terminal);
    } else {
        buffer_append(&arguments, on_console, sizeof on_console);
    }
    if (conditions->link != NULL) {
        buffer_append(&arguments, with_link, sizeof with_link);
    }
    buffer_extend(&arguments, 0, sizeof(char *));
    const process_request request = {.arguments = (const char *const *)arguments.data,
                                     .folder = path,
                                     .output_file = conditions->console,
                                     .errors = errors,
                                     .timeout = conditions->timeout,
                                     .shared_files = {conditions->terminal, link_end},
                                     .meanwhile = conditions->link != NULL ? pump : NULL,
                                     .context = conditions->link};
    return process_run(&request, result);
}

static virt_hidden *hidden_page(const device_folder *folder) {
    return (virt_hidden *)(folder->ram + (VIRT_HIDDEN - VIRT_RAM));
}

static void set_up(const device_folder *folder, const device_conditions *conditions) {
    const pqb_inputs *inputs = &conditions->inputs;
    virt_hidden *hidden = hidden_page(folder);
    if (inputs->cause == PQB_CAUSE_POWER_ON) {
        memset(folder->ram, VIRT_RAM_PAINT, VIRT_RAM_SIZE);
    } else if (inputs->cause == PQB_CAUSE_WAKE) {
        memset(folder->ram, VIRT_RAM_PAINT, VIRT_SHARED - VIRT_RAM);
    } else {
        memset(folder->ram + (VIRT_BOOT_RAM - VIRT_RAM), VIRT_RAM_PAINT, VIRT_BOOT_RAM_SIZE);
    }
    hidden->report = (virt_report){0};
    hidden->sensors = (virt_sensors){.cause = inputs->cause,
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

/* False if the exit status is not one of the board's. */
static bool read_ending(int status, device_boot *boot) {
    switch (status) {
    case VIRT_EXIT_POWER_OFF:
        boot->ending = DEVICE_POWERED_OFF;
        return true;
    case VIRT_EXIT_SLEEP:
        boot->ending = DEVICE_ASLEEP;
        return true;
    case VIRT_EXIT_POWER_CUT:
        boot->ending = DEVICE_POWER_CUT;
        return true;
    case VIRT_EXIT_PMP:
        boot->booted = false;
        boot->status.failure = PQB_ERR_BOARD_PMP;
        boot->ending = DEVICE_REFUSED;
        return true;
    case VIRT_EXIT_REFUSED:
        boot->ending = boot->booted ? DEVICE_POWERED_OFF : DEVICE_REFUSED;
        return true;
    case VIRT_EXIT_RESET:
        end_in_reset(boot, PQB_CAUSE_SOFTWARE);
        return true;
    case VIRT_EXIT_FAULT:
        end_in_reset(boot, PQB_CAUSE_FAULT);
        return true;
    case 0:
        /* Outside a trial no watchdog runs, so this is an application that used QEMU's own way
         * of powering off. */
        boot->ending = DEVICE_POWERED_OFF;
        if (boot->status.trial) {
            end_in_reset(boot, PQB_CAUSE_WATCHDOG);
        }
        return boot->booted;
    default:
        return false;
    }
}

bool device_reset(const char *path, const device_conditions *conditions, device_boot *boot) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, path)) {
        return false;
    }
    set_up(&folder, conditions);
    AUTO_BUFFER errors = {0};
    process_result result;
    if (!run_qemu(path, conditions, &errors, &result)) {
        return false;
    }
    const virt_report *report = &hidden_page(&folder)->report;
    *boot = (device_boot){.booted = report->outcome == VIRT_OUTCOME_BOOTED,
                          .instructions = report->instructions,
                          .ram = report->ram,
                          .flash_operations = report->flash_operations,
                          .status = report->status,
                          .meter = report->meter,
                          .ending = DEVICE_TIMED_OUT};
    if (conditions->link != NULL) {
        boot->radio = bridge_end_reset(conditions->link);
    }
    if (!result.timed_out && !read_ending(result.status, boot)) {
        const char *text = (const char *)errors.data;
        return FAIL(STATUS_USAGE, "%s: QEMU ended with status %d: %.*s", path, result.status,
                    (int)strcspn(text, "\n"), text);
    }
    if (boot->ending == DEVICE_POWER_CUT) {
        memset(folder.ram, VIRT_RAM_PAINT, VIRT_RAM_SIZE);
    }
    return true;
}
