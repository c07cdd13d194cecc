/* No monitor: a device that asks for that hand-off starts nothing. */
#include "firmware/monitor/monitor.h"

#include "arch/riscv/stop.h"

void pqb_monitor_start(uintptr_t entry) {
    (void)entry;
    pqb_stop_pmp_failed();
}
