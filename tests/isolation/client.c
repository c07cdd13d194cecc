/* Uses the application's library. The minor number of its version says how. */
#include "arch/riscv/csr.h"
#include "examples/console.h"
#include "ports/qemu-virt/map.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"

extern const uint8_t __data_load[], __data_start[], __data_end[];

enum {
    TICKS_PER_SECOND = 10000000,
    MIE_TIMER = 0x80,
    PIECE = 1000,
};

static void require(pqb_err result) {
    if (result != PQB_OK) {
        print("refused: ");
        print_number(result);
        print("\n");
        pqb_app_power_off();
    }
}

/* The test appends an update to this program, padded so that whole pieces cover it. */
static void stage_update(void) {
    const uint8_t *update = __data_load + ((uintptr_t)__data_end - (uintptr_t)__data_start);
    const uint8_t *header = (const uint8_t *)VIRT_FLASH + VIRT_PRIMARY;
    const uint8_t *end = header + VIRT_HEADER_SIZE + ((const uint32_t *)header)[3];
    require(pqb_app_stage_begin(0));
    for (; update + PIECE <= end; update += PIECE) {
        require(pqb_app_stage_write(update, PIECE));
    }
    require(pqb_app_request_install());
    pqb_app_restart();
}

static void wait_seconds(uint32_t seconds) {
    const uint64_t now = *(volatile uint64_t *)VIRT_MTIME;
    *(volatile uint64_t *)VIRT_MTIMECMP = now + (uint64_t)seconds * TICKS_PER_SECOND;
    PQB_CSR_WRITE(mie, MIE_TIMER);
    __asm__ volatile("wfi");
}

static void outlast_watchdog(bool confirm) {
    const uint32_t period = pqb_app_status()->watchdog_seconds;
    for (unsigned i = 0; i < 6; i++) {
        wait_seconds(period / 2);
        pqb_app_feed_watchdog();
    }
    print("fed\n");
    if (confirm) {
        require(pqb_app_confirm());
    }
    wait_seconds(2 * period);
    print("still running\n");
}

static void read_through_monitor(void) {
    uint32_t words[2] = {0};
    require((pqb_err)pqb_monitor_call(PQB_CALL_FLASH_READ, VIRT_PRIMARY, (uintptr_t)words,
                                      sizeof words, 0, 0)
                .status);
    print_number(words[0]);
    print("\n");
}

int main(void) {
    switch (pqb_app_status()->version.minor) {
    case 1:
        stage_update();
        break;
    case 2:
        outlast_watchdog(false);
        break;
    case 3:
        outlast_watchdog(true);
        break;
    case 4:
        pqb_app_sleep();
        break;
    case 5:
        (void)*(volatile uint32_t *)VIRT_FUSES;
        break;
    case 6:
        PQB_CSR_WRITE(mtvec, VIRT_SHARED);
        __builtin_trap();
    case 7:
        *(volatile uint8_t *)VIRT_LINK = 'L';
        break;
    case 8:
        require(pqb_app_report_threat(PQB_THREAT_ELEVATED));
        print_number(pqb_app_status()->stored_threat);
        print("\n");
        break;
    default:
        read_through_monitor();
        break;
    }
    return 0;
}
