/* Zephyr's ways of stopping, each with the cause that the bootloader should see. */
#include <zephyr/init.h>
#include <zephyr/kernel.h>

#include "pqboot/app.h"

/* sys_reboot() ends here. The SoC's own reset is out of reach under the monitor. */
void __wrap_sys_arch_reboot(int type) {
    ARG_UNUSED(type);
    pqb_app_restart();
}

/* Zephyr's default handler of fatal errors ends here, after it has logged the error. */
FUNC_NORETURN void arch_system_halt(unsigned int reason) {
    ARG_UNUSED(reason);
    (void)arch_irq_lock();
    pqb_app_fault();
    CODE_UNREACHABLE;
}

/* Zephyr has copied the flash driver's code to RAM as data. */
static int see_copied_code(void) {
    __asm__ volatile("fence.i" : : : "memory");
    return 0;
}

SYS_INIT(see_copied_code, PRE_KERNEL_1, 0);
