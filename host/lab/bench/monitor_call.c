#include "host/lab/bench/monitor_call.h"

#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/base/process.h"
#include "host/image/board/description.h"
#include "lib/crypto/bytes.h"
#include "lib/format/harness_endings.h"

#define PROGRAM "monitor-bench.elf"

enum {
    TIMEOUT_SECONDS = 60,
    REPORT_SIZE = 8,
};

bool bench_monitor_call(bench_result *result) {
    board target;
    if (!board_load(NULL, &target)) {
        return false;
    }
    AUTO_TEXT folder = board_folder(NULL);
    AUTO_TEXT program = text_format("%s/" PROGRAM, folder);
    AUTO_TEXT bootloader =
        text_format("loader,file=boot.bin,force-raw=on,addr=%#x", target.boot_address);
    AUTO_TEXT starter = text_format("loader,file=" PROGRAM ",cpu-num=0");
    if (!file_exists(program)) {
        return FAIL(ERROR_UNAVAILABLE, "%s: missing; scripts/build makes it", program);
    }
    /* clang-format off */
    const char *const arguments[] = {
        "qemu-system-riscv32", "-M", target.qemu.machine, "-cpu", target.qemu.cpu, "-m", "4M",
        "-bios", "none", "-display", "none", "-monitor", "none", "-serial", "stdio",
        "-nic", "none", "-icount", "shift=0,sleep=off", "-device", bootloader, "-device", starter,
        NULL};
    /* clang-format on */
    AUTO_BUFFER report = {0};
    AUTO_BUFFER errors = {0};
    const process_request request = {.arguments = arguments,
                                     .folder = folder,
                                     .output = &report,
                                     .errors = &errors,
                                     .timeout = TIMEOUT_SECONDS};
    process_result ended;
    if (!process_run(&request, &ended)) {
        return false;
    }
    if (ended.timed_out) {
        return FAIL_TIMEOUT("%s: still running after %g s", program, request.timeout);
    }
    if (ended.status != HARNESS_EXIT_POWER_OFF || report.size != REPORT_SIZE) {
        const char *said = errors.size > 0 ? (const char *)errors.data : "";
        return FAIL(ERROR_UNAVAILABLE, "%s: QEMU ended with status %d: %.*s", program, ended.status,
                    (int)strcspn(said, "\n"), said);
    }
    *result = (bench_result){.name = BENCH_MONITOR_CALL, .count = 1};
    result->mean = result->instructions[0] = pqb_load_le32(report.data);
    result->ram = result->stack = pqb_load_le32(report.data + 4);
    return result->stack != 0 || FAIL(ERROR_REFUSED, "%s: the monitor refused the call", program);
}
